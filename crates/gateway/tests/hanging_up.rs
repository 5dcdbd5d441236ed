//! Clients that hang up, or close only their own side, while a request waits for a commit.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use gateway::http::{HttpDoor, SiteConfig};
use gateway::{Gateway, TcpDoor};
use protocol::Code;
use serde_json::{Value, json};
use server::{Config, Server};
use store::{Backend, Journal, Result, Row, Sqlite, Statement, Store, Write, Written};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

/// Less than a request's own time limit, after which any hang-up is noticed.
const SOON: Duration = Duration::from_secs(4);
const HELLO: &str = r#"{"id":1,"type":"hello","protocol":1,"name":"ann"}"#;

/// Commits wait while the test holds the lock.
struct Disk(Sqlite, Arc<Mutex<()>>);

#[async_trait]
impl Backend for Disk {
    async fn commit(&self, batch: Arc<[Write]>) -> Result<Vec<Written>> {
        drop(self.1.lock().await);
        self.0.commit(batch).await
    }

    async fn read(&self, code: Code, from: usize) -> Result<Option<Journal>> {
        self.0.read(code, from).await
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        self.0.query(statement).await
    }
}

struct Site {
    server: Server,
    gateway: Gateway,
    commits: Arc<Mutex<()>>,
}

impl Site {
    fn new() -> Site {
        let commits = Arc::<Mutex<()>>::default();
        let server = Server::start(Config::default(), Store::new(Disk(Sqlite::in_memory().unwrap(), commits.clone())));
        let (mut gateway, any) = (Gateway::new(server.clone(), Vec::new()), SocketAddr::from(([127, 0, 0, 1], 0)));
        gateway.open(Arc::new(TcpDoor(server.clone())), any).unwrap();
        gateway.open(Arc::new(HttpDoor::new(server.clone(), SiteConfig::default(), None)), any).unwrap();
        Site { server, gateway, commits }
    }

    async fn dial(&self, door: &str) -> Client {
        let (_, address) = self.gateway.addresses().find(|(name, _)| *name == door).unwrap();
        Client(BufReader::new(TcpStream::connect(address).await.unwrap()))
    }

    /// Past the question for a name.
    async fn tcp(&self) -> Client {
        let mut client = self.dial("tcp").await;
        client.line_with("name").await;
        client
    }

    async fn websocket(&self) -> Client {
        let mut client = self.dial("http").await;
        let upgrade = "GET /ws HTTP/1.1\r\nhost: parlor\r\nconnection: upgrade\r\nupgrade: websocket\r\n\
                       sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
        client.send(upgrade).await;
        while client.line_with("\r\n").await != "\r\n" {}
        client
    }

    async fn all_have_gone(&self) {
        let gone = async {
            while !self.server.metrics().contains("parlor_connections 0") {
                sleep(Duration::from_millis(5)).await;
            }
        };
        timeout(SOON, gone).await.expect("the hang-up was not noticed");
    }
}

struct Client(BufReader<TcpStream>);

impl Client {
    async fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).await.unwrap();
    }

    /// With a mask that changes nothing.
    async fn send_frame(&mut self, first: u8, payload: &str) {
        self.send([&[first, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload.as_bytes()].concat()).await;
    }

    async fn line_with(&mut self, wanted: &str) -> String {
        loop {
            let mut line = String::new();
            assert!(timeout(SOON, self.0.read_line(&mut line)).await.expect(wanted).unwrap() > 0, "no {wanted}");
            if line.contains(wanted) {
                return line;
            }
        }
    }

    /// Returns the answer.
    async fn ask(&mut self, mut request: Value) -> Value {
        request["id"] = 1.into();
        self.send(format!("{request}\n")).await;
        serde_json::from_str(&self.line_with(r#""id":1"#).await).unwrap()
    }

    async fn hello(&mut self, name: &str) {
        assert_eq!(self.ask(json!({"type": "hello", "protocol": 1, "name": name})).await["type"], "ok");
    }
}

#[tokio::test]
async fn a_newcomer_who_hangs_up_during_a_slow_commit_can_have_the_name_again() {
    let ping = r#"{"id":2,"type":"ping"}"#;
    for lines in [format!("{HELLO}\n"), format!("{HELLO}\n{ping}\n"), "ann\n".into()] {
        let site = Site::new();
        let stalled = site.commits.lock().await;
        site.tcp().await.send(lines).await;
        site.all_have_gone().await;
        drop(stalled);
        site.tcp().await.hello("ann").await;
    }
}

#[tokio::test]
async fn so_can_one_who_closes_a_websocket() {
    let site = Site::new();
    let stalled = site.commits.lock().await;
    let mut ann = site.websocket().await;
    for (first, payload) in [(0x81, HELLO), (0x81, r#"{"id":2,"type":"ping"}"#), (0x88, "")] {
        ann.send_frame(first, payload).await;
    }
    site.all_have_gone().await;
    drop(stalled);
    site.tcp().await.hello("ann").await;
}

#[tokio::test]
async fn whoever_hangs_up_is_gone_at_once_and_their_request_runs_to_its_end() {
    let site = Site::new();
    let (mut ann, mut bob) = (site.tcp().await, site.tcp().await);
    tokio::join!(ann.hello("ann"), bob.hello("bob"));
    let table = ann.ask(json!({"type": "create", "game": "ttt"})).await["table"].take();
    bob.ask(json!({"type": "watch", "table": table})).await;

    let stalled = site.commits.lock().await;
    ann.send("{\"id\":2,\"type\":\"rename\",\"name\":\"anna\"}\n").await;
    drop(ann);
    bob.line_with(r#""connected":false"#).await;
    drop(stalled);
    bob.line_with("anna").await;
}

#[tokio::test]
async fn a_client_that_closes_only_its_own_side_gets_every_answer() {
    let site = Site::new();
    let stalled = site.commits.lock().await;
    let mut ann = site.tcp().await;
    ann.send(format!("{HELLO}\n{}\n", json!({"id": 2, "type": "create", "game": "ttt"}))).await;
    ann.0.shutdown().await.unwrap();
    // The server is now finding out whether anyone still listens.
    timeout(SOON, ann.0.fill_buf()).await.unwrap().unwrap();
    drop(stalled);

    let mut said = String::new();
    ann.0.read_to_string(&mut said).await.unwrap();
    assert!(said.lines().all(|line| line.starts_with("{\"")), "{said}");
    let said: Vec<Value> = said.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(said.iter().map(|message| &message["type"]).collect::<Vec<_>>(), ["ok", "ok", "state"]);
    assert_eq!(said[2]["players"][0]["connected"], true);
    let back = site.tcp().await.ask(json!({"type": "hello", "protocol": 1, "token": said[0]["token"]})).await;
    assert_eq!(back["name"], "ann");
}

#[tokio::test]
async fn so_does_one_that_speaks_text() {
    let site = Site::new();
    let stalled = site.commits.lock().await;
    let mut ann = site.tcp().await;
    ann.send("ann\nhelp\n").await;
    ann.0.shutdown().await.unwrap();
    assert_eq!(timeout(SOON, ann.0.fill_buf()).await.unwrap().unwrap(), b"\r\n");
    drop(stalled);
    ann.line_with("ann").await;
    ann.line_with("quit").await;
}

#[tokio::test]
async fn a_request_that_was_sent_before_the_hang_up_is_carried_out() {
    let site = Site::new();
    let (mut ann, mut bob) = (site.websocket().await, site.tcp().await);
    bob.hello("bob").await;
    let table = bob.ask(json!({"type": "create", "game": "ttt", "bots": ["random"]})).await["table"].take();
    ann.send_frame(0x81, HELLO).await;
    ann.send_frame(0x81, &json!({"id": 2, "type": "watch", "table": table}).to_string()).await;
    ann.0.read_until(b'[', &mut Vec::new()).await.unwrap();

    let stalled = site.commits.lock().await;
    for text in ["one", "two"] {
        ann.send_frame(0x81, &json!({"id": 3, "type": "chat", "table": table, "text": text}).to_string()).await;
    }
    ann.send_frame(0x88, "").await;
    // Nothing tells when the server has chosen not to act.
    sleep(10 * transport::SLOW_REQUEST).await;
    drop(stalled);
    bob.line_with("two").await;
}
