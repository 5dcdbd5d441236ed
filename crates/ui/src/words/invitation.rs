//! The exact commands, and the link, with which a friend comes to a table.

use protocol::{Code, Door, ServerInfo};

const USUAL_TCP_PORT: u16 = 7788;

/// One way in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JoinCommand {
    /// `parlor`, `browser`, `ssh` or `nc`.
    pub with: &'static str,
    /// What to paste into a shell or a browser.
    pub command: String,
    /// Whether it leads to the seat itself. If not, the friend goes on to join by the table's code.
    pub direct: bool,
}

/// One for each open door, the most convenient first.
pub fn join_commands(server: &ServerInfo, table: Code) -> Vec<JoinCommand> {
    let doors = &server.doors;
    let [tcp, ssh] = [&doors.tcp, &doors.ssh].map(|door| door.as_ref().filter(|door| can_be_pasted(&door.host)));
    let url = doors.url.as_deref().filter(|url| can_be_pasted(url));
    let address = tcp.map(tcp_address).or_else(|| Some(format!("ws{}/ws", url?.strip_prefix("http")?)));
    let ways = [
        ("parlor", address.map(|address| format!("parlor join {address} --table {table}")), true),
        ("browser", url.map(|url| format!("{url}/t/{table}")), true),
        ("ssh", ssh.map(|door| format!("ssh -p {} {}", door.port, door.host)), false),
        ("nc", tcp.map(|door| format!("nc {} {}", door.host, door.port)), false),
    ];
    ways.into_iter()
        .filter_map(|(with, command, direct)| Some(JoinCommand { with, command: command?, direct }))
        .collect()
}

pub fn unknown_code(code: Code) -> String {
    format!("no table and no season has the code {code}")
}

/// Whether the server has doors, and only its own machine can reach them.
pub fn loopback_only(server: &ServerInfo) -> bool {
    let mut open = [&server.doors.tcp, &server.doors.http, &server.doors.ssh].into_iter().flatten().peekable();
    open.peek().is_some() && open.all(|door| door.loopback)
}

fn tcp_address(door: &Door) -> String {
    match (door.port, door.host.contains(':')) {
        (USUAL_TCP_PORT, _) => door.host.clone(),
        (port, true) => format!("[{}]:{port}", door.host),
        (port, false) => format!("{}:{port}", door.host),
    }
}

/// People paste these into a shell, so a server must not be able to slip a command or a flag in.
fn can_be_pasted(word: &str) -> bool {
    !word.is_empty() && !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || ".-_:/[]%~".contains(c))
}

#[cfg(test)]
mod tests {
    use protocol::Doors;

    use super::*;

    fn commands(doors: Doors) -> Vec<String> {
        let server = ServerInfo { version: "1".into(), doors, invitation: false };
        join_commands(&server, "K3X9Q7MD".parse().unwrap()).into_iter().map(|way| way.command).collect()
    }

    fn door(host: &str, port: u16) -> Option<Door> {
        Some(Door { host: host.into(), port, loopback: false })
    }

    #[test]
    fn every_open_door_has_its_command() {
        let url = Some("https://den.example/play".into());
        assert_eq!(
            commands(Doors { tcp: door("::1", 9), ssh: door("den", 7722), http: None, url: url.clone() }),
            [
                "parlor join [::1]:9 --table K3X9Q7MD",
                "https://den.example/play/t/K3X9Q7MD",
                "ssh -p 7722 den",
                "nc ::1 9"
            ]
        );
        let only_the_web = commands(Doors { url, ..Doors::default() });
        assert_eq!(only_the_web[0], "parlor join wss://den.example/play/ws --table K3X9Q7MD");
    }

    #[test]
    fn a_host_that_is_no_host_is_left_out() {
        assert!(commands(Doors { tcp: door("den; date", 1), ssh: door("-v", 2), ..Doors::default() }).is_empty());
    }
}
