//! PgBouncer in front of a throw-away PostgreSQL.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use crate::postgres::{Postgres, command_in, free_port};

pub struct Pooler {
    pub url: String,
    process: Child,
}

impl Pooler {
    /// `settings` are lines of its configuration.
    pub fn in_front_of(database: &Postgres, settings: &str) -> Pooler {
        let (port, target) = (free_port(), database.port);
        database.put("users", "\"parlor\" \"\"\n");
        let configuration = format!(
            "[databases]\npostgres = host=127.0.0.1 port={target}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = trust\nauth_file = data/users\nlog_connections = 0\nlog_disconnections = 0\n{settings}\n"
        );
        database.put("pooler.ini", &configuration);
        let mut command = command_in(&database.home, Path::new("pgbouncer"));
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap_or_default()));
        let started = command.arg("data/pooler.ini").stderr(Stdio::piped()).spawn();
        let mut process = started.expect("PgBouncer is missing: scripts/test installs it");
        assert!(
            BufReader::new(process.stderr.as_mut().unwrap()).lines().any(|line| line.unwrap().contains("process up"))
        );
        Pooler { url: format!("postgres://parlor@127.0.0.1:{port}/postgres"), process }
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}
