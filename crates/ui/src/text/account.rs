//! Chat, one's name and devices, and how one likes cards written.

use client::call;
use protocol::{Request, SmolStr, limits};

use super::session::{CommandResult, PendingQuestion, TextSession};
use crate::words::{CardSpelling, duration, linking_removes, list};

impl TextSession<'_> {
    pub async fn say(&mut self, text: &str) -> CommandResult {
        let table = self.require_table()?.table.into();
        match text.chars().count() {
            0 => Err("put your words after it: say good luck".into()),
            length if length > limits::CHAT => Err(format!("a message has {} characters at most", limits::CHAT).into()),
            _ => Ok(self.call(Request::Chat { table, text: text.into() }).await?),
        }
    }

    pub async fn mute(&mut self, name: Option<&str>, on: bool) -> CommandResult {
        if let Some(name) = name {
            self.call(Request::Mute { name: name.into(), on }).await?;
        }
        self.output.prose(match &self.model.muted[..] {
            [] => "Nobody is muted.".into(),
            muted => format!("Muted: {}. Type unmute and a name to hear them again.", list(muted, "and")),
        });
        Ok(())
    }

    pub async fn rename(&mut self, name: &str) -> CommandResult {
        if !name.is_empty() {
            match self.call(Request::Rename { name: name.into() }).await {
                Err(protocol::Refusal { suggestion: Some(free), .. }) => {
                    return Err(format!("the name {name} is taken, but {free} is free").into());
                }
                renamed => renamed?,
            }
        }
        self.output.line(format!("You are {}.", self.model.name));
        Ok(())
    }

    pub async fn redeem(&mut self, code: SmolStr) -> CommandResult {
        let welcome = self.call(call::redeem(code)).await?;
        self.output.line(format!("You are now {} here too.", welcome.name));
        if !welcome.token.is_empty() {
            self.show_token();
        }
        Ok(())
    }

    pub async fn link_device(&mut self, code: &str) -> CommandResult {
        if !code.is_empty() {
            self.output.prose(format!("{} Go on? Type yes or no.", linking_removes(&self.model.name)));
            self.question = Some(PendingQuestion::Link(code.into()));
            return Ok(());
        }
        let (code, seconds) = self.call(call::link_code()).await?;
        self.output.line(format!("Within {}, type this on your other device:", duration(seconds.into())));
        self.output.line(format!("link {code}"));
        self.output.line("It works once. Whoever uses it becomes you.");
        Ok(())
    }

    pub async fn spell_cards(&mut self, how: Option<&str>) -> CommandResult {
        self.output.spelling = match how.map(str::to_lowercase).as_deref() {
            None if self.current_state().is_some() => return self.look().await,
            Some("symbols") => CardSpelling::Symbols,
            Some("letters" | "ascii") => CardSpelling::Letters,
            Some("words") => CardSpelling::Words,
            _ => return Err("type cards symbols, cards letters or cards words".into()),
        };
        self.output.line("Cards are now written like this: Q♣.");
        Ok(())
    }
}
