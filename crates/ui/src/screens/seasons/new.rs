//! The form for a new season.

use async_trait::async_trait;
use client::call;
use games::MATCH_TO;
use protocol::{CreateSeason, GameInfo, Options, Refusal, limits};

use super::SeasonScreen;
use super::actions::{DEADLINES, deadline_text};
use crate::screens::rules::{self, RuleField};
use crate::screens::{AppContext, Screen, Transition};
use crate::shell::{Canvas, Input, KeyHint};
use crate::widgets::{FieldEdit, Form, FormEvent, FormRow, step_choice};
use crate::words::{safe, yes_or_no};

/// The seconds that an entrant may be given to come to a fixture.
const WALKOVERS: [u32; 7] = [0, 15, 60, 300, 900, 3600, 86_400];

#[derive(Clone, Copy)]
enum NewSeasonField {
    Name,
    Game,
    Play,
    /// Its place among the game's bots.
    Bots(usize),
    /// For a win, a draw or a loss.
    Points(usize),
    Legs,
    Games,
    Deadline,
    Walkover,
    Rule(RuleField),
    Listed,
}

pub struct NewSeasonForm {
    name: String,
    game: GameInfo,
    draft: CreateSeason,
    form: Form,
}

/// A fixture is never a match to points.
fn for_fixtures(game: &GameInfo) -> GameInfo {
    let mut game = game.clone();
    game.options.retain(|option| option.name != MATCH_TO.name);
    game.presets.retain(|preset| !preset.options.is_given(&MATCH_TO));
    game
}

impl NewSeasonForm {
    pub fn new(cx: &AppContext) -> NewSeasonForm {
        let draft = CreateSeason { ready_check: true, ..CreateSeason::new("", cx.model.games[0].game.clone()) };
        NewSeasonForm {
            name: format!("{}'s league", safe(&cx.model.name)),
            game: for_fixtures(&cx.model.games[0]),
            draft,
            form: Form::default(),
        }
    }

    fn points(&self) -> [u16; 3] {
        self.draft.points.unwrap_or([3, 1, 0])
    }

    fn rows(&self) -> Vec<FormRow<NewSeasonField>> {
        use NewSeasonField::*;
        let draft = &self.draft;
        let mut rows = vec![
            FormRow::text(Name, "Name", &self.name, "Players enter with the season's code, and you start it."),
            FormRow::choice(Game, "Game", safe(&self.game.title), "Two players sit at each table."),
            FormRow::choice(Play, "You play too", yes_or_no(draft.play), "If not, you only organise."),
        ];
        for (index, bot) in self.game.bots.iter().enumerate() {
            let count = draft.bots.iter().filter(|entered| *entered == bot).count();
            rows.push(FormRow::choice(Bots(index), format!("Bots: {}", safe(bot)), count, "How many of them enter."));
        }
        for (index, (outcome, points)) in ["win", "draw", "loss"].into_iter().zip(self.points()).enumerate() {
            let label = format!("Points for a {outcome}");
            rows.push(FormRow::choice(Points(index), label, points, "A shared win is a draw."));
        }
        rows.push(FormRow::choice(Legs, "Legs", draft.legs, "With two, each pair meets at home and away."));
        let once = "The side that wins more of them gets the points. The home player begins each.";
        rows.push(FormRow::choice(Games, "Games a fixture", draft.games, once));
        let late = "When a round's time is up, a player who has not come loses by walkover.";
        rows.push(FormRow::choice(Deadline, "Time for a round", deadline_text(draft.deadline), late));
        let away = "A player who is disconnected for so long while their fixture is due loses it.";
        rows.push(FormRow::choice(Walkover, "Walkover after", deadline_text(draft.walkover_after), away));
        rows.extend(rules::rows(&self.game, &draft.options, Rule));
        let unlisted = "An unlisted season is found only by its code.";
        rows.push(FormRow::choice(Listed, "Listed", yes_or_no(!draft.private), unlisted));
        rows
    }

    fn edit(&mut self, cx: &AppContext, field: NewSeasonField, edit: FieldEdit) {
        match field {
            NewSeasonField::Name => edit.apply_to_text(&mut self.name, limits::SEASON_NAME),
            NewSeasonField::Game => {
                let games: Vec<_> = cx.model.games.iter().map(for_fixtures).collect();
                self.game = step_choice(&games, &self.game, edit);
                if self.draft.game != self.game.game {
                    (self.draft.game, self.draft.options) = (self.game.game.clone(), Options::default());
                    self.draft.bots.retain(|bot| self.game.bots.contains(bot));
                }
            }
            NewSeasonField::Play => edit.apply_to_switch(&mut self.draft.play),
            NewSeasonField::Bots(index) => {
                let (bot, before) = (&self.game.bots[index], self.draft.bots.len());
                self.draft.bots.retain(|entered| entered != bot);
                let count = edit.apply_to_number((before - self.draft.bots.len()) as i64, 0, 99);
                self.draft.bots.extend(std::iter::repeat_n(bot.clone(), count as usize));
            }
            NewSeasonField::Points(index) => {
                let mut points = self.points();
                points[index] = edit.apply_to_number(points[index].into(), 0, 99) as u16;
                self.draft.points = Some(points);
            }
            NewSeasonField::Legs => self.draft.legs = step_choice(&[1, 2], &self.draft.legs, edit),
            NewSeasonField::Games => {
                self.draft.games =
                    edit.apply_to_number(self.draft.games.into(), 1, limits::FIXTURE_GAMES.into()) as u32;
            }
            NewSeasonField::Walkover => {
                self.draft.walkover_after = step_choice(&WALKOVERS, &self.draft.walkover_after, edit);
            }
            NewSeasonField::Deadline => self.draft.deadline = step_choice(&DEADLINES, &self.draft.deadline, edit),
            NewSeasonField::Rule(setting) => rules::edit(&self.game, &mut self.draft.options, setting, edit),
            NewSeasonField::Listed => edit.apply_to_switch(&mut self.draft.private),
        }
    }
}

#[async_trait]
impl Screen for NewSeasonForm {
    fn draw(&mut self, _cx: &AppContext, canvas: &mut Canvas) {
        let rows = self.rows();
        self.form.draw(canvas, "New season", &rows, "Open the season");
    }

    async fn input(&mut self, cx: &mut AppContext, input: Input) -> Result<Transition, Refusal> {
        match self.form.input(&self.rows(), input) {
            FormEvent::Ignored => return Ok(Transition::Ignored),
            FormEvent::Cancelled => return Ok(Transition::Back),
            FormEvent::Submitted => {
                let create = CreateSeason { name: self.name.trim().into(), ..self.draft.clone() };
                let season = cx.call(call::create_season(create)).await?;
                return Ok(Transition::Replace(Box::new(SeasonScreen::load(cx, season).await?)));
            }
            FormEvent::Edited(field, edit) => self.edit(cx, field, edit),
            FormEvent::Moved => {}
        }
        Ok(Transition::Stay)
    }

    fn hints(&self, _cx: &AppContext) -> Vec<KeyHint> {
        Form::hints("open the season")
    }
}
