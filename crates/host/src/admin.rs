//! How `parlor admin` reaches a server: through a socket in the data folder, which only its owner can open.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::Context;
use protocol::Refusal;
use server::admin::{AdminReply, AdminRequest};
use server::{Config, Server};
use store::{Address, Store};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinHandle;

const SOCKET: &str = "admin.sock";

pub struct AdminSocket {
    path: PathBuf,
    serving: JoinHandle<()>,
}

impl AdminSocket {
    pub fn open(folder: &Path, server: Server) -> io::Result<AdminSocket> {
        let path = folder.join(SOCKET);
        // One that is there was left by a server that was killed.
        _ = fs::remove_file(&path);
        let listener = UnixListener::bind(&ShortPath::to_socket(folder)?.path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        let serving = tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(serve_command(server.clone(), stream))),
                    Err(_) => tokio::time::sleep(std::time::Duration::from_secs(1)).await,
                }
            }
        });
        Ok(AdminSocket { path, serving })
    }
}

impl Drop for AdminSocket {
    fn drop(&mut self) {
        self.serving.abort();
        _ = fs::remove_file(&self.path);
    }
}

/// A socket's path has about a hundred bytes at most, so a longer one is reached through a temporary link.
struct ShortPath {
    path: PathBuf,
    _link: Option<TempDir>,
}

impl ShortPath {
    fn to_socket(folder: &Path) -> io::Result<ShortPath> {
        if SocketAddr::from_pathname(folder.join(SOCKET)).is_ok() {
            return Ok(ShortPath { path: folder.join(SOCKET), _link: None });
        }
        let temporary = TempDir::new_in("/tmp")?;
        let link = temporary.path().join("data");
        symlink(std::path::absolute(folder)?, &link)?;
        Ok(ShortPath { path: link.join(SOCKET), _link: Some(temporary) })
    }
}

async fn serve_command(server: Server, mut stream: UnixStream) -> io::Result<()> {
    let mut request = Vec::new();
    (&mut stream).take(protocol::limits::LINE as u64).read_to_end(&mut request).await?;
    let outcome = server.administer(serde_json::from_slice(&request)?).await;
    stream.write_all(&serde_json::to_vec(&outcome)?).await
}

/// None if no server listens in `folder`.
async fn send(folder: &Path, request: &AdminRequest) -> io::Result<Option<Result<AdminReply, Refusal>>> {
    let short = ShortPath::to_socket(folder)?;
    let Ok(mut stream) = UnixStream::connect(&short.path).await else { return Ok(None) };
    stream.write_all(&serde_json::to_vec(request)?).await?;
    stream.shutdown().await?;
    let mut outcome = Vec::new();
    stream.read_to_end(&mut outcome).await?;
    Ok(Some(serde_json::from_slice(&outcome)?))
}

/// Sends commands to the server that runs on the folder, or else to one without doors that it starts for them.
pub struct AdminClient {
    folder: PathBuf,
    postgres: Option<Address>,
    own: Option<(Server, Store)>,
}

impl AdminClient {
    pub fn new(folder: PathBuf, postgres: Option<Address>) -> AdminClient {
        AdminClient { folder, postgres, own: None }
    }

    pub async fn send(&mut self, request: AdminRequest) -> anyhow::Result<AdminReply> {
        if self.own.is_none() && self.postgres.is_none() {
            if let Some(outcome) = send(&self.folder, &request).await.context("the server did not answer")? {
                return Ok(outcome?);
            }
            crate::check_is_current(&self.folder)?;
        }
        let (server, _) = match &self.own {
            Some(own) => own,
            None => {
                let store = crate::open_store(self.postgres.as_ref(), &self.folder).await?;
                self.own.insert((Server::start(Config::default(), store.clone()), store))
            }
        };
        Ok(server.administer(request).await?)
    }

    /// Waits until the other servers of a cluster have been told.
    pub async fn close(self) {
        if let Some((_, store)) = self.own {
            store.close().await;
        }
    }
}
