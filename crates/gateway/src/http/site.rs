//! The site's public URL, its trusted reverse proxies, and the origin check.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderName, Uri};

use super::headers::items;
use crate::TrustedProxy;

const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const FORWARDED_HOST: HeaderName = HeaderName::from_static("x-forwarded-host");

/// The address at which people reach the browser client, such as `https://example.org/parlor`.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// As a browser writes it: in lower case, and without a default port.
    origin: String,
    /// Empty, or a path without a final slash.
    prefix: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<PublicUrl, Self::Err> {
        const FORM: &str = "give a whole address with nothing after its path, such as https://example.org/parlor";
        let uri: Uri = text.parse().map_err(|_| FORM)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(FORM);
        };
        if text.contains(['?', '#', '@']) || authority.host().is_empty() {
            return Err(FORM);
        }
        Ok(PublicUrl { origin: origin(scheme, authority.as_str()), prefix: uri.path().trim_end_matches('/').into() })
    }
}

impl std::fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", self.origin, self.prefix)
    }
}

#[derive(Clone, Debug, Default)]
pub struct SiteConfig {
    pub url: Option<PublicUrl>,
    pub proxies: Vec<TrustedProxy>,
    /// Whether the league tool at `/league` is turned off.
    pub no_league: bool,
}

impl SiteConfig {
    /// The path that a proxy may leave in front of every request. Empty if there is none.
    pub(super) fn prefix(&self) -> &str {
        self.url.as_ref().map_or("", |url| &url.prefix)
    }

    pub(super) fn is_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|proxy| proxy.contains(address))
    }

    /// Whom a request is from. Each proxy appends the address that it saw, so the list is trusted from its end, and
    /// only as far as named proxies wrote it.
    pub(super) fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let read = |hop: &str| hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip())).ok();
        let mut hops = items(headers, FORWARDED_FOR).rev().map_while(read);
        let mut client = peer;
        while self.is_proxy(client)
            && let Some(hop) = hops.next()
        {
            client = hop;
        }
        client
    }

    /// Whether a request comes from one of this server's own pages, or from a program, which names no origin.
    pub(super) fn is_same_origin(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        let Some(claimed) = headers.get(ORIGIN) else { return true };
        let Some((scheme @ ("http" | "https"), authority)) = claimed.to_str().ok().and_then(|it| it.split_once("://"))
        else {
            return false;
        };
        let claimed = origin(scheme, authority);
        let forwarded = items(headers, FORWARDED_HOST).filter(|_| self.is_proxy(peer));
        // `Host` has no scheme, and a proxy may have taken TLS off, so the claimed one stands.
        items(headers, HOST).chain(forwarded).any(|host| origin(scheme, host) == claimed)
            || self.url.as_ref().is_some_and(|url| url.origin == claimed)
    }
}

fn origin(scheme: &str, authority: &str) -> String {
    let default_port = if scheme == "https" { ":443" } else { ":80" };
    format!("{scheme}://{}", authority.strip_suffix(default_port).unwrap_or(authority).to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site() -> SiteConfig {
        let proxies = ["10.0.0.0/8", "::1"].map(|proxy| proxy.parse().unwrap()).into();
        SiteConfig { url: Some("https://Games.example:443/parlor/".parse().unwrap()), proxies, no_league: false }
    }

    fn headers(lines: &[(&str, &str)]) -> HeaderMap {
        lines.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    #[test]
    fn a_public_url_is_written_as_a_browser_would() {
        assert_eq!(site().url.unwrap().to_string(), "https://games.example/parlor");
        for wrong in ["games.example", "/parlor", "ws://games.example", "https://a@games.example", "http://x/?y", ""] {
            assert!(wrong.parse::<PublicUrl>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_forwarded_address_is_believed_as_far_as_named_proxies_wrote_it() {
        for (peer, forwarded, client) in [
            ("192.0.2.9", "192.0.2.1", "192.0.2.9"),
            ("10.0.0.1", "192.0.2.1", "192.0.2.1"),
            ("::ffff:10.0.0.1", "192.0.2.1:5000", "192.0.2.1"),
            ("::1", "192.0.2.66, 192.0.2.1, 10.2.3.4", "192.0.2.1"),
            ("10.0.0.1", "192.0.2.66, unknown", "10.0.0.1"),
            ("10.0.0.1", "", "10.0.0.1"),
        ] {
            let found = site().client_address(peer.parse().unwrap(), &headers(&[("x-forwarded-for", forwarded)]));
            assert_eq!(found.to_string(), client, "{forwarded} from {peer}");
        }
    }

    #[test]
    fn an_origin_is_the_host_or_the_public_url() {
        for (peer, origin, own) in [
            ("192.0.2.9", "http://box:7780", true),
            ("192.0.2.9", "https://BOX:7780", true),
            ("192.0.2.9", "https://games.example", true),
            ("10.0.0.1", "https://front.example", true),
            ("192.0.2.9", "https://front.example", false),
            ("192.0.2.9", "http://games.example", false),
            ("192.0.2.9", "http://box:7781", false),
            ("192.0.2.9", "http://box:7780.elsewhere.example", false),
            ("192.0.2.9", "null", false),
            ("192.0.2.9", "", false),
        ] {
            let request = headers(&[("host", "box:7780"), ("x-forwarded-host", "front.example"), ("origin", origin)]);
            assert_eq!(site().is_same_origin(peer.parse().unwrap(), &request), own, "{origin} from {peer}");
        }
    }
}
