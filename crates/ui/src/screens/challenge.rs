//! The form for a game with one other person: someone who is challenged by name, or whoever else wants a quick game.

use async_trait::async_trait;
use client::call;
use protocol::{Challenge, GameInfo, Options, Refusal, SmolStr};

use super::rules::{self, RuleField};
use super::{AppContext, Screen, Transition};
use crate::shell::{Canvas, HelpPage, Input, KeyHint};
use crate::widgets::{FieldEdit, Form, FormEvent, FormRow, step_choice};
use crate::words::{safe, yes_or_no};

#[derive(Clone, Copy)]
enum ChallengeField {
    Game,
    Casual,
    Rule(RuleField),
}

pub struct ChallengeForm {
    /// None for a quick game, which has the plain rules.
    opponent: Option<SmolStr>,
    game: GameInfo,
    options: Options,
    casual: bool,
    form: Form,
}

impl ChallengeForm {
    pub fn quick(cx: &AppContext) -> ChallengeForm {
        let game = cx.model.games[0].clone();
        ChallengeForm { opponent: None, game, options: Options::default(), casual: false, form: Form::default() }
    }

    pub fn against(cx: &AppContext, name: SmolStr) -> ChallengeForm {
        ChallengeForm { opponent: Some(name), ..ChallengeForm::quick(cx) }
    }

    fn rows(&self) -> Vec<FormRow<ChallengeField>> {
        let game = |help| FormRow::choice(ChallengeField::Game, "Game", safe(&self.game.title), help);
        if self.opponent.is_none() {
            return vec![game("You play whoever else asks for a quick game of this, by the plain rules.")];
        }
        let casual = "A casual game changes no rating. Nor does one with house rules.";
        let casual = FormRow::choice(ChallengeField::Casual, "Casual", yes_or_no(self.casual), casual);
        let rules = rules::rows(&self.game, &self.options, ChallengeField::Rule);
        [game("Press ? for the rules."), casual].into_iter().chain(rules).collect()
    }

    fn edit(&mut self, cx: &AppContext, field: ChallengeField, edit: FieldEdit) {
        match field {
            ChallengeField::Game => {
                let game = step_choice(&cx.model.games, &self.game, edit);
                if game != self.game {
                    (self.game, self.options) = (game, Options::default());
                }
            }
            ChallengeField::Casual => edit.apply_to_switch(&mut self.casual),
            ChallengeField::Rule(setting) => rules::edit(&self.game, &mut self.options, setting, edit),
        }
    }

    async fn submit(&self, cx: &mut AppContext) -> Result<Transition, Refusal> {
        let (game, options) = (self.game.game.clone(), self.options.clone());
        let request = match self.opponent.clone() {
            Some(name) => call::challenge(Challenge { name, game, options, rated: !self.casual }),
            None => call::quick(game),
        };
        let table = cx.call(request).await?;
        cx.watch(table).await?;
        Ok(Transition::Table(table))
    }

    fn title(&self) -> String {
        self.opponent.as_ref().map_or("Quick game".into(), |name| format!("Challenge {}", safe(name)))
    }
}

#[async_trait]
impl Screen for ChallengeForm {
    fn draw(&mut self, _cx: &AppContext, canvas: &mut Canvas) {
        let (title, rows) = (self.title(), self.rows());
        self.form.draw(canvas, &title, &rows, "Ask");
    }

    async fn input(&mut self, cx: &mut AppContext, input: Input) -> Result<Transition, Refusal> {
        match self.form.input(&self.rows(), input) {
            FormEvent::Ignored => return Ok(Transition::Ignored),
            FormEvent::Cancelled => return Ok(Transition::Back),
            FormEvent::Submitted => return self.submit(cx).await,
            FormEvent::Edited(field, edit) => self.edit(cx, field, edit),
            FormEvent::Moved => {}
        }
        Ok(Transition::Stay)
    }

    fn hints(&self, _cx: &AppContext) -> Vec<KeyHint> {
        Form::hints("ask")
    }

    fn help(&self, _cx: &AppContext) -> Option<HelpPage> {
        Some(HelpPage { title: self.title(), keys: Vec::new(), sections: rules::help(&self.game, &self.options) })
    }
}
