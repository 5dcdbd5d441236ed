//! How `parlor admin` reaches a running server: a socket in the data folder, which only its owner can open.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use protocol::Refusal;
use server::Server;
use server::admin::{Order, Outcome};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinHandle;

const SOCKET: &str = "admin.sock";

pub struct Control {
    path: PathBuf,
    serving: JoinHandle<()>,
}

impl Control {
    pub fn open(folder: &Path, server: Server) -> io::Result<Control> {
        let path = folder.join(SOCKET);
        // One that is there was left by a server that was killed.
        _ = fs::remove_file(&path);
        let listener = UnixListener::bind(&path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        let serving = tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(obey(server.clone(), stream))),
                    Err(_) => tokio::time::sleep(std::time::Duration::from_secs(1)).await,
                }
            }
        });
        Ok(Control { path, serving })
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        self.serving.abort();
        _ = fs::remove_file(&self.path);
    }
}

async fn obey(server: Server, mut stream: UnixStream) -> io::Result<()> {
    let mut order = Vec::new();
    (&mut stream).take(protocol::limits::LINE as u64).read_to_end(&mut order).await?;
    let outcome = server.administer(serde_json::from_slice(&order)?).await;
    stream.write_all(&serde_json::to_vec(&outcome)?).await
}

/// None if no server listens in `folder`.
pub async fn send(folder: &Path, order: &Order) -> io::Result<Option<Result<Outcome, Refusal>>> {
    let Ok(mut stream) = UnixStream::connect(folder.join(SOCKET)).await else { return Ok(None) };
    stream.write_all(&serde_json::to_vec(order)?).await?;
    stream.shutdown().await?;
    let mut outcome = Vec::new();
    stream.read_to_end(&mut outcome).await?;
    Ok(Some(serde_json::from_slice(&outcome)?))
}
