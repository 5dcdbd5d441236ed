//! For someone whose first `hello` was refused: another name, an invitation, or proof of being a known player.

use async_trait::async_trait;
use client::call;
use protocol::{ErrorCode, Hello, Refusal, SmolStr, limits};

use super::start::first_screen;
use super::{AppContext, Screen, ScreenKind, Transition};
use crate::Destination;
use crate::shell::{Canvas, HelpPage, Input, KeyHint};
use crate::widgets::{Form, FormEvent, FormRow};
use crate::words::safe;

const LONGEST_CODE: usize = 128;

#[derive(Clone, Copy)]
enum LoginField {
    Name,
    Invitation,
    LinkCode,
    Token,
}

pub struct LoginScreen {
    /// In the order of [`LoginField`].
    typed: [String; 4],
    needs_invitation: bool,
    /// Why the name or the invitation was refused, until it is being corrected.
    error: Option<String>,
    start: Destination,
    form: Form,
}

impl LoginScreen {
    pub fn new(name: SmolStr, refusal: Refusal, start: Destination) -> LoginScreen {
        let name = safe(refusal.suggestion.as_ref().unwrap_or(&name)).chars().take(limits::NAME).collect();
        LoginScreen {
            typed: [name, String::new(), String::new(), String::new()],
            needs_invitation: refusal.code == ErrorCode::BadInvitation,
            error: Some(format!("✗ {}", safe(&refusal.message))),
            start,
            form: Form::default(),
        }
    }

    fn rows(&self, cx: &AppContext) -> Vec<FormRow<LoginField>> {
        use LoginField::*;
        let needs_invitation = self.needs_invitation;
        let help = |is_wrong: bool, usual| self.error.as_deref().filter(|_| is_wrong).unwrap_or(usual);
        let row = |field, label, help| FormRow::text(field, label, &self.typed[field as usize], help);
        let mut rows = vec![row(Name, "Your name", help(!needs_invitation, "What others will call you."))];
        if cx.server.invitation || needs_invitation {
            let help = help(needs_invitation, "New players need the host's invitation.");
            rows.insert(usize::from(!needs_invitation), row(Invitation, "Invitation", help));
        }
        rows.push(row(
            LinkCode,
            "or a link code",
            "If you play here already, press d on your other device for a code.",
        ));
        if cx.environment.is_guest() {
            rows.push(row(Token, "or your token", "If you have been a guest here, you were shown a token."));
        }
        rows
    }

    async fn submit(&mut self, cx: &mut AppContext) -> Result<Transition, Refusal> {
        let [name, invitation, code, token] =
            self.typed.each_ref().map(|typed| Some(SmolStr::from(typed.trim())).filter(|typed| !typed.is_empty()));
        let hello = Hello { name: name.filter(|_| token.is_none()), invitation, ..Hello::new("", token) };
        let welcome = cx.call(code.map_or(call::hello(hello), call::redeem)).await?;
        first_screen(cx, &welcome, self.start.clone()).await
    }
}

#[async_trait]
impl Screen for LoginScreen {
    fn kind(&self, _cx: &AppContext) -> ScreenKind {
        ScreenKind::Page("Welcome".into())
    }

    fn draw(&mut self, cx: &AppContext, canvas: &mut Canvas) {
        super::home::draw_banner(canvas);
        let rows = self.rows(cx);
        self.form.draw(canvas, "Who is there?", &rows, "Come in");
    }

    async fn input(&mut self, cx: &mut AppContext, input: Input) -> Result<Transition, Refusal> {
        match self.form.input(&self.rows(cx), input) {
            FormEvent::Ignored => return Ok(Transition::Ignored),
            FormEvent::Cancelled => return Ok(Transition::Quit),
            FormEvent::Submitted => return self.submit(cx).await,
            FormEvent::Moved => {}
            FormEvent::Edited(field, edit) => {
                let limit = if matches!(field, LoginField::Name) { limits::NAME } else { LONGEST_CODE };
                edit.apply_to_text(&mut self.typed[field as usize], limit);
                self.error = None;
            }
        }
        Ok(Transition::Stay)
    }

    fn hints(&self, _cx: &AppContext) -> Vec<KeyHint> {
        KeyHint::list(&[("enter", "come in"), ("↑↓", "choose"), ("ctrl-u", "clear"), ("esc", "quit")])
    }

    fn help(&self, _cx: &AppContext) -> Option<HelpPage> {
        let text = "A name is 1 to 24 letters and digits, with - _ and . among them. It can be changed later.";
        Some(HelpPage::with_text("Welcome", "Names", text))
    }
}
