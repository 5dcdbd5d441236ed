//! The form for a new table, which starts from the last one that the person opened.

use async_trait::async_trait;
use client::call;
use games::CLOCK;
use protocol::{Create, GameInfo, Options, Refusal, SmolStr, Value};

use super::rules::{self, RuleField};
use super::{AppContext, Screen, Transition};
use crate::shell::{Canvas, HelpPage, Input, KeyHint};
use crate::widgets::{FieldEdit, Form, FormEvent, FormRow, step_choice};
use crate::words::{rules_in_short, safe, usual_bot, value_of, yes_or_no};

/// The last table of this game, if it had the same kind of opponents. Otherwise its house rules, for two.
pub fn default_table(cx: &AppContext, game: &GameInfo, alone: bool) -> Create {
    let mut last = cx.model.last_tables.get(&game.game).cloned().unwrap_or_default();
    last.options.0.retain(|name, _| game.options.iter().any(|option| option.name == *name));
    let seats = last.seats.unwrap_or(2);
    let still_fits = game.all_seats().contains(&seats) && last.bots.iter().all(|bot| game.bots.contains(bot));
    if last.game == game.game && still_fits && (last.bots.len() + 1 == seats) == alone {
        return last;
    }
    let mut options = game.options_chosen(seats, &last.options);
    options.0.remove(CLOCK.name);
    let bots = usual_bot(game).filter(|_| alone).into_iter().collect();
    Create { game: game.game.clone(), seats: Some(2), bots, options, ..Create::default() }
}

#[derive(Clone, Copy)]
enum NewTableField {
    Game,
    Seats,
    Opponent(usize),
    First,
    Rule(RuleField),
    Rated,
    Listed,
}

pub struct NewTableForm {
    game: GameInfo,
    /// A bot's name, or None for a seat that stays free.
    opponents: Vec<Option<SmolStr>>,
    bots_first: bool,
    options: Options,
    rated: bool,
    private: bool,
    form: Form,
}

impl NewTableForm {
    pub fn new(cx: &AppContext, game: &GameInfo, alone: bool) -> NewTableForm {
        let Create { seats, bots, bots_first, options, private, rated, .. } = default_table(cx, game, alone);
        let seats = seats.unwrap_or(2);
        let options = game.options_chosen(seats, &options);
        let mut opponents = vec![None; seats.saturating_sub(1 + bots.len())];
        opponents.extend(bots.into_iter().map(Some));
        NewTableForm { game: game.clone(), opponents, bots_first, options, rated, private, form: Form::default() }
    }

    fn seats(&self) -> usize {
        self.opponents.len() + 1
    }

    fn is_alone(&self) -> bool {
        self.opponents.iter().all(Option::is_some)
    }

    /// As the server will read them: alone against bots there is no clock unless one is set.
    fn options_in_effect(&self) -> Options {
        let mut options = self.options.clone();
        if self.is_alone() {
            options.0.entry(CLOCK.name.into()).or_insert(Value::Integer(0));
        }
        options
    }

    /// The game's description, in which what so many players need is the usual.
    fn game_at_this_size(&self) -> GameInfo {
        let (mut game, needed) = (self.game.clone(), self.game.options_for(self.seats(), &Options::default()));
        game.options.iter_mut().for_each(|option| option.default = value_of(option, &needed).clone());
        game
    }

    fn rows(&self) -> Vec<FormRow<NewTableField>> {
        use NewTableField::*;
        let game = &self.game;
        let mut rows = vec![FormRow::choice(Game, "Game", safe(&game.title), "Press ? for the rules.")];
        rows.extend(rules::rows(&self.game_at_this_size(), &self.options_in_effect(), Rule));
        if game.all_seats().count() > 1 {
            let needed = rules_in_short(&game.options_for(self.seats(), &Options::default()), game);
            let players = format!("{}{}", self.seats(), needed.map(|it| format!(" ({it})")).unwrap_or_default());
            rows.push(FormRow::choice(Seats, "Players", players, "How many play, with you."));
        }
        let levels = format!("A friend, or a bot. From the weakest to the strongest: {}.", safe(&game.bots.join(", ")));
        for (index, opponent) in self.opponents.iter().enumerate() {
            let label = if self.opponents.len() == 1 { "Opponent".into() } else { format!("Opponent {}", index + 1) };
            let who = opponent.as_ref().map_or("a friend".into(), |bot| format!("{} (bot)", safe(bot)));
            let style = opponent.as_ref().and_then(|bot| game.bot_styles.get(bot)).map(|style| safe(style) + " ");
            rows.push(FormRow::choice(Opponent(index), label, who, format!("{}{levels}", style.unwrap_or_default())));
        }
        if self.is_alone() {
            let first = if self.bots_first { "the computer" } else { "you" };
            rows.push(FormRow::choice(First, "Who starts", first, "A rematch passes the first move round."));
        } else {
            let help = "A casual game changes no rating. Nor does one with house rules or a built-in bot.";
            rows.push(FormRow::choice(Rated, "Rated or casual", if self.rated { "rated" } else { "casual" }, help));
        }
        let unlisted = "An unlisted table is found only by its code.";
        rows.push(FormRow::choice(Listed, "Listed in the lobby", yes_or_no(!self.private), unlisted));
        rows
    }

    fn edit(&mut self, cx: &AppContext, field: NewTableField, edit: FieldEdit) {
        match field {
            NewTableField::Game => {
                let game = step_choice(&cx.model.games, &self.game, edit);
                if game != self.game {
                    *self = NewTableForm::new(cx, &game, self.is_alone());
                }
            }
            NewTableField::Seats => {
                let counts: Vec<_> = (2..=games::MAX_SEATS).filter(|it| self.game.all_seats().contains(it)).collect();
                let seats = step_choice(&counts, &self.seats(), edit);
                self.opponents.resize(seats - 1, self.opponents.last().cloned().flatten());
            }
            NewTableField::Opponent(index) => {
                // A server without doors has no way in for a friend.
                let friend = (cx.server.doors != Default::default()).then_some(None);
                let choices: Vec<_> = friend.into_iter().chain(self.game.bots.iter().cloned().map(Some)).collect();
                self.opponents[index] = step_choice(&choices, &self.opponents[index], edit);
            }
            NewTableField::First => edit.apply_to_switch(&mut self.bots_first),
            NewTableField::Listed => edit.apply_to_switch(&mut self.private),
            NewTableField::Rated => edit.apply_to_switch(&mut self.rated),
            NewTableField::Rule(setting) => {
                let shown = self.options_in_effect();
                let mut edited = shown.clone();
                rules::edit(&self.game_at_this_size(), &mut edited, setting, edit);
                // What was only implied by the players stays so, to change when they do.
                edited.0.retain(|name, value| self.options.0.contains_key(name) || shown.0.get(name) != Some(value));
                self.options = edited;
            }
        }
    }

    fn create(&self) -> Create {
        Create {
            game: self.game.game.clone(),
            seats: Some(self.seats()),
            bots: self.opponents.iter().flatten().cloned().collect(),
            bots_first: self.bots_first && self.is_alone(),
            options: self.game.options_for(self.seats(), &self.options),
            private: self.private,
            rated: self.rated || self.is_alone(),
        }
    }
}

#[async_trait]
impl Screen for NewTableForm {
    fn draw(&mut self, _cx: &AppContext, canvas: &mut Canvas) {
        let (rows, submit) = (self.rows(), if self.is_alone() { "Play" } else { "Open the table" });
        self.form.draw(canvas, "New table", &rows, submit);
    }

    async fn input(&mut self, cx: &mut AppContext, input: Input) -> Result<Transition, Refusal> {
        match self.form.input(&self.rows(), input) {
            FormEvent::Ignored => return Ok(Transition::Ignored),
            FormEvent::Cancelled => return Ok(Transition::Back),
            FormEvent::Submitted => return Ok(Transition::Table(cx.call(call::create(self.create())).await?)),
            FormEvent::Edited(field, edit) => self.edit(cx, field, edit),
            FormEvent::Moved => {}
        }
        Ok(Transition::Stay)
    }

    fn hints(&self, _cx: &AppContext) -> Vec<KeyHint> {
        Form::hints(if self.is_alone() { "play" } else { "open the table" })
    }

    fn help(&self, _cx: &AppContext) -> Option<HelpPage> {
        let keys = vec![KeyHint::new("0-9", "type a number")];
        Some(HelpPage { title: "New table".into(), keys, sections: rules::help(&self.game, &self.options) })
    }
}
