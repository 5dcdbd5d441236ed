use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use tempfile::TempDir;

use super::{Client, parlor};

/// `parlor serve` on free loopback ports, with no pauses and no limits on rates unless flags set them.
pub struct Server {
    pub flags: BTreeMap<String, String>,
    pub process: Child,
    doors: BTreeMap<String, SocketAddr>,
    home: TempDir,
}

impl Server {
    pub fn start() -> Server {
        Server::with(&[])
    }

    pub fn with(flags: &[(&str, &str)]) -> Server {
        let usual = [("--port", "0"), ("--bot-delay", "0"), ("--rate-limit", "0"), ("--max-per-address", "0")];
        let mut flags: BTreeMap<_, _> =
            usual.iter().chain(flags).map(|&(flag, value)| (flag.to_owned(), value.to_owned())).collect();
        if on_postgres() {
            flags.entry("--database".into()).or_insert_with(testbed::fresh_database);
        }
        let home = TempDir::new().unwrap();
        let (process, doors) = launch(&flags, &home);
        Server { flags, process, doors, home }
    }

    pub fn data(&self) -> PathBuf {
        self.home.path().join("data")
    }

    /// What the server has written to standard error.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// The command that starts this server.
    pub fn command(&self) -> Command {
        command(&self.flags, &self.home)
    }

    /// Of the door `tcp`, `http` or `ssh`.
    pub fn address(&self, door: &str) -> SocketAddr {
        self.doors[door]
    }

    pub fn player(&self, name: &str) -> Client {
        let mut client = Client::connect(self);
        client.hello(name);
        client
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    /// Returns once every thread has stopped. SIGCONT thaws it.
    pub fn freeze(&self) {
        self.signal(Signal::STOP);
        waitpid(Some(Pid::from_child(&self.process)), WaitOptions::UNTRACED).unwrap();
    }

    pub fn terminate(&mut self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.process.wait().unwrap()
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }

    /// `kill -9`, and a new start on the same folder and the same ports.
    pub fn restart(&mut self) {
        self.kill();
        // A server that is alone on its database need not wait for its former self's lease to run out.
        if let Some(url) = self.flags.get("--database").filter(|_| on_postgres()) {
            testbed::psql(url, "DELETE FROM servers");
        }
        for (door, address) in &self.doors {
            let flag = if door == "tcp" { "--port".to_owned() } else { format!("--{door}-port") };
            self.flags.insert(flag, address.port().to_string());
        }
        (self.process, self.doors) = launch(&self.flags, &self.home);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

/// scripts/test runs the tests that suit both stores a second time in this way.
fn on_postgres() -> bool {
    std::env::var_os("TEST_ON_POSTGRES").is_some()
}

fn command(flags: &BTreeMap<String, String>, home: &TempDir) -> Command {
    let mut command = parlor();
    command.arg("serve").arg("--data").arg(home.path().join("data"));
    command.args(flags.iter().flat_map(|(flag, value)| [flag, value]).filter(|word| !word.is_empty()));
    command.envs([("PARLOR_HTTP_PORT", "0"), ("PARLOR_SSH_PORT", "0")]).stdin(Stdio::null());
    command
}

fn launch(flags: &BTreeMap<String, String>, home: &TempDir) -> (Child, BTreeMap<String, SocketAddr>) {
    let log = home.path().join("log");
    let errors = File::options().create(true).append(true).open(&log).unwrap();
    let mut process = command(flags, home).stdout(Stdio::piped()).stderr(errors).spawn().unwrap();
    let mut doors = BTreeMap::new();
    for line in BufReader::new(process.stdout.take().unwrap()).lines() {
        match line.unwrap().split(' ').collect::<Vec<_>>()[..] {
            ["listening", door, address] => doors.insert(door.to_owned(), address.parse().unwrap()),
            ["ready"] => return (process, doors),
            ref other => panic!("the server printed {other:?}"),
        };
    }
    panic!("the server ended with {:?}: {}", process.wait(), std::fs::read_to_string(log).unwrap());
}
