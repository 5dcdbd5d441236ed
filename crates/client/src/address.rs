//! Where a server is, as people type or paste it.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::str::FromStr;

use hyper::Uri;
use protocol::Code;

const USUAL_PORT: u16 = 7788;

/// `HOST[:PORT]` for the TCP door, or a `ws`, `wss`, `http` or `https` URL for the HTTP door.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(crate) endpoint: Endpoint,
    /// The WebSocket's path. None for the TCP door.
    pub(crate) path: Option<String>,
    /// The table or the season, if this was an invitation's link.
    pub table: Option<Code>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Endpoint {
    /// In lower case, and without the brackets of an IPv6 address.
    pub host: String,
    pub port: u16,
    pub tls: bool,
}

impl Endpoint {
    pub fn of(uri: &Uri) -> Result<Endpoint, String> {
        let (tls, usual_port) = match uri.scheme_str().map(str::to_ascii_lowercase).as_deref() {
            Some("tcp") => (false, USUAL_PORT),
            Some("ws" | "http") => (false, 80),
            Some("wss" | "https") => (true, 443),
            _ => return Err("an address is HOST[:PORT], or starts with ws://, wss://, http:// or https://".into()),
        };
        let authority = uri.authority().filter(|it| !it.host().is_empty()).ok_or("the host is missing")?;
        let port = match authority.as_str().strip_prefix(authority.host()) {
            _ if authority.as_str().contains('@') => {
                return Err("an address has no user: give yours with --name".into());
            }
            Some("") => usual_port,
            _ => authority.port_u16().filter(|&port| port > 0).ok_or("a port is a number from 1 to 65535")?,
        };
        Ok(Endpoint { host: authority.host().trim_matches(['[', ']']).to_ascii_lowercase(), port, tls })
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(f, "[{}]:{}", self.host, self.port),
            false => write!(f, "{}:{}", self.host, self.port),
        }
    }
}

impl Address {
    pub fn port(&self) -> u16 {
        self.endpoint.port
    }

    pub fn is_this_machine(&self) -> bool {
        let host = &self.endpoint.host;
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
    }

    /// What a keyring files this server under. The usual spellings of this machine are one.
    pub fn key(&self) -> String {
        let mut address = self.clone();
        if ["127.0.0.1", "::1", "0.0.0.0"].contains(&self.endpoint.host.as_str()) {
            address.endpoint.host = "localhost".into();
        }
        address.to_string()
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(typed: &str) -> Result<Address, String> {
        let url = match typed.trim() {
            bare if bare.parse::<Ipv6Addr>().is_ok() => format!("tcp://[{bare}]"),
            url if url.contains("://") => url.into(),
            bare => format!("tcp://{bare}"),
        };
        let uri: Uri = url.parse().map_err(|_| "an address is HOST[:PORT] or a URL, such as wss://example.org")?;
        let (endpoint, path) = (Endpoint::of(&uri)?, uri.path().trim_end_matches('/'));
        if uri.scheme_str().is_some_and(|scheme| scheme.eq_ignore_ascii_case("tcp")) {
            return match path {
                "" => Ok(Address { endpoint, path: None, table: None }),
                _ => Err("an address with a path starts with ws:// or wss://".into()),
            };
        }
        let invitation = split_invitation(path);
        let prefix = invitation.map_or_else(|| path.strip_suffix("/ws").unwrap_or(path), |(prefix, _)| prefix);
        Ok(Address { endpoint, path: Some(format!("{prefix}/ws")), table: invitation.map(|(_, table)| table) })
    }
}

/// What comes before `/t/CODE` or `/s/CODE`, and the code.
fn split_invitation(path: &str) -> Option<(&str, Code)> {
    let (page, code) = path.rsplit_once('/')?;
    let (prefix, kind) = page.rsplit_once('/')?;
    matches!(kind, "t" | "T" | "s" | "S").then_some((prefix, code.parse().ok()?))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "{}://{}{path}", if self.endpoint.tls { "wss" } else { "ws" }, self.endpoint),
            None => self.endpoint.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_and_paste_them() {
        for (typed, meant) in [
            ("Den.example", "den.example:7788"),
            ("den:9", "den:9"),
            ("::1", "[::1]:7788"),
            ("[fe80::1]:9", "[fe80::1]:9"),
            ("ws://den:7780", "ws://den:7780/ws"),
            ("wss://den/games/ws", "wss://den:443/games/ws"),
            ("wss://den/games/", "wss://den:443/games/ws"),
            ("https://den/games/t/k3x9q7md", "wss://den:443/games/ws"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
        for link in ["http://den/t/k3x9q7md", "HTTP://DEN/T/K3X9Q7MD/", "http://den/s/K3X9Q7MD"] {
            let address: Address = link.parse().unwrap();
            assert_eq!((address.table, address.to_string()), ("K3X9Q7MD".parse().ok(), "ws://den:80/ws".into()));
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for typed in ["", ":9", "den:", "den:0", "den:70000", "den:ssh", "ann@den", "ftp://den", "den/games", "a b"] {
            assert!(typed.parse::<Address>().is_err(), "{typed}");
        }
    }

    #[test]
    fn this_machine_has_one_key_and_tls_has_its_own() {
        let key = |typed: &str| typed.parse::<Address>().unwrap().key();
        assert_eq!(key("127.0.0.1:7788"), key("localhost"));
        assert_ne!(key("ws://den:443"), key("wss://den"));
    }
}
