//! A session in which an SSH key replaces the token, so that the interfaces send `hello` as usual.

use std::sync::Arc;

use async_trait::async_trait;
use client::{Event, Link};
use protocol::{Answer, ErrorCode, Hello, Refusal, Reply, Request};
use server::Session;

pub struct SshKeyLink {
    pub session: Arc<Session>,
    /// Its signature has been verified. None for a guest.
    pub key: Option<Vec<u8>>,
}

/// The server's advice for a name that is taken speaks of a token, which the owner of a key never had.
fn without_token(refusal: Refusal, name: &str) -> Refusal {
    if refusal.code != ErrorCode::NameTaken {
        return refusal;
    }
    let free = refusal.suggestion.as_ref().map(|free| format!("; otherwise {free} is free")).unwrap_or_default();
    let message =
        format!("the name {name} is taken: if it is yours, connect with your other key or use a link code{free}");
    Refusal { message, ..refusal }
}

#[async_trait]
impl Link for SshKeyLink {
    async fn ask(&self, request: Request) -> Answer {
        match (request, &self.key) {
            (Request::Hello(Hello { name: Some(name), token: None, invitation, .. }), Some(key)) => {
                // The other requests pay their share of the rate limit themselves.
                self.session.ask(Request::Server).await?;
                let welcome = self.session.hello_with_key(key, &name, invitation.as_deref()).await;
                Ok(Reply::Welcome(Box::new(welcome.map_err(|refusal| without_token(refusal, &name))?)))
            }
            (request, _) => self.session.ask(request).await,
        }
    }

    async fn event(&self) -> Option<Event> {
        self.session.event().await
    }

    fn try_event(&self) -> Option<Event> {
        self.session.try_event()
    }
}
