//! Chat, one's name and devices, and how one likes cards written.

use protocol::{Reply, Request, limits};

use super::session::{Complaint, Done, Session};
use crate::words::{Spelling, duration, list};

impl Session<'_> {
    pub async fn say(&mut self, text: &str) -> Done {
        let table = self.tables.here()?.table.into();
        match text.chars().count() {
            0 => Err("put your words after it: say good luck".into()),
            length if length > limits::CHAT => Err(format!("a message has {} characters at most", limits::CHAT).into()),
            _ => self.ask(Request::Chat { table, text: text.into() }).await.map(drop),
        }
    }

    pub async fn mute(&mut self, name: Option<&str>, on: bool) -> Done {
        if let Some(name) = name {
            let Reply::Muted { muted } = self.ask(Request::Mute { name: name.into(), on }).await? else {
                return Err(Complaint::odd_answer());
            };
            self.me.muted = muted;
        }
        self.page.prose(match &self.me.muted[..] {
            [] => "Nobody is muted.".into(),
            muted => format!("Muted: {}. Type unmute and a name to hear them again.", list(muted, "and")),
        });
        Ok(())
    }

    pub async fn rename(&mut self, name: &str) -> Done {
        if !name.is_empty() {
            match self.link.ask(Request::Rename { name: name.into() }).await {
                Ok(Reply::Welcome(welcome)) => self.me.name = welcome.name,
                Ok(_) => return Err(Complaint::odd_answer()),
                Err(protocol::Refusal { suggestion: Some(free), .. }) => {
                    return Err(format!("the name {name} is taken, but {free} is free").into());
                }
                Err(refusal) => return Err(refusal.into()),
            }
        }
        self.page.line(format!("You are {}.", self.me.name));
        Ok(())
    }

    pub async fn link_device(&mut self, code: Option<&str>) -> Done {
        match self.ask(code.map_or(Request::Link, |code| Request::Redeem { code: code.into() })).await? {
            Reply::LinkCode { code, seconds } => {
                self.page.line(format!("Within {}, type this on your other device:", duration(seconds.into())));
                self.page.line(format!("link {code}"));
                self.page.line("It works once. Whoever uses it becomes you.");
            }
            Reply::Welcome(welcome) => {
                self.me = *welcome;
                self.page.line(format!("You are now {} here too.", self.me.name));
                if !self.me.token.is_empty() {
                    self.show_token();
                }
            }
            _ => return Err(Complaint::odd_answer()),
        }
        Ok(())
    }

    pub fn spell_cards(&mut self, how: Option<&str>) -> Done {
        self.page.spelling = match how.map(str::to_lowercase).as_deref() {
            None if self.tables.current().is_some() => return self.look(),
            Some("symbols") => Spelling::Symbols,
            Some("letters" | "ascii") => Spelling::Letters,
            Some("words") => Spelling::Words,
            _ => return Err("type cards symbols, cards letters or cards words".into()),
        };
        self.page.line("Cards are now written like this: Q♣.");
        Ok(())
    }
}
