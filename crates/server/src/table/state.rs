//! A table's state, which its events add up to. Pure.

use std::sync::Arc;
use std::time::Duration;

use games::{CLOCK, DynGame, GameKind, MATCH_TO, MAX_SEATS, RESIGN, Secret};
use protocol::{Code, GameResult, MatchScore, Move, Offer, Options, Record, SeasonTag, Seat, SmolStr, Status, reason};
use store::{PlayerId, Time};

use super::event::{Occupant, Opening};
use crate::runtime::ApplyError;

pub(crate) struct TableState {
    pub code: Code,
    pub kind: &'static GameKind,
    pub options: Arc<Options>,
    pub seats: usize,
    pub private: bool,
    pub season: Option<SeasonTag>,
    pub offer: Option<Offer>,
    pub origin: Option<Code>,
    pub casual: bool,
    pub occupants: Vec<Occupant>,
    pub removed: Vec<PlayerId>,
    pub declined: Vec<SmolStr>,
    pub opened: Time,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    pub play: Option<Box<dyn DynGame>>,
    pub seal: Option<String>,
    pub moves: Vec<Move>,
    /// The turns that have ended. Each new one restarts the clock.
    pub turns: u32,
    /// The moves of the turn that is under way.
    pub moves_in_turn: u32,
    /// For each seat, the turns in a row that the clock has ended.
    pub timeouts: [u8; MAX_SEATS],
    /// Of the match, if this is a deal of one.
    pub score: Option<MatchScore>,
    pub next: Option<Code>,
    /// The events that were not plain moves. Only these change the seats, the status or the next table.
    pub revision: usize,
    /// The time for a turn, once the game has begun.
    pub clock: Option<Duration>,
    /// For each seat, whether it has made a move that was neither the clock's nor a resignation.
    has_moved: [bool; MAX_SEATS],
    pub(super) had_stand_in: bool,
    /// For each seat, whether the clock or a claim has put it out, and its player has not connected since.
    pub(super) untold_forfeit: [bool; MAX_SEATS],
    secret: Secret,
}

/// How a season's table has ended. Each pair is home, then away.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FixtureReport {
    Played { won: [bool; 2] },
    Closed { came: [bool; 2] },
}

impl TableState {
    pub fn new(code: Code, opening: Opening) -> Result<TableState, ApplyError> {
        let kind = GameKind::with_rules(&opening.game, opening.rules)?;
        kind.check_table(opening.seats, &opening.options)?;
        if opening.occupants.len() > opening.seats {
            return Err("there are more players than seats".into());
        }
        Ok(TableState {
            code,
            kind,
            options: Arc::new(opening.options),
            seats: opening.seats,
            private: opening.private,
            season: opening.season,
            offer: opening.offer,
            origin: opening.origin,
            casual: opening.casual,
            had_stand_in: opening.occupants.iter().any(|occupant| occupant.stand_in.is_some()),
            occupants: opening.occupants,
            removed: opening.removed,
            declined: Vec::new(),
            opened: opening.at,
            started: None,
            ended: None,
            play: None,
            seal: None,
            moves: Vec::new(),
            turns: 0,
            moves_in_turn: 0,
            has_moved: [false; MAX_SEATS],
            untold_forfeit: [false; MAX_SEATS],
            timeouts: [0; MAX_SEATS],
            score: opening.score,
            next: None,
            revision: 0,
            clock: None,
            secret: opening.secret.parse()?,
        })
    }

    pub(super) fn start(&mut self, at: Time) -> Result<(), ApplyError> {
        self.play = Some(self.kind.start(self.occupants.len(), &self.options, &self.secret)?);
        (self.seats, self.started) = (self.occupants.len(), Some(at));
        self.seal = self.kind.spec.sealed.then(|| self.secret.seal());
        let unhurried = self.is_alone_against_bots() && !self.options.is_given(&CLOCK);
        self.clock =
            Some(Duration::from_secs(self.options.number(&CLOCK).into())).filter(|it| !it.is_zero() && !unhurried);
        let to = self.options.number(&MATCH_TO);
        if to > 0 && self.score.is_none() {
            self.score = Some(MatchScore { to, deal: 1, scores: vec![0; self.seats], winners: Vec::new() });
        }
        Ok(())
    }

    pub(super) fn make_move(&mut self, made: Move) -> Result<(), ApplyError> {
        let played = self.play.as_mut().ok_or("there is no game")?.replay(made.seat, &made.name)?;
        let seat = made.seat.index();
        self.has_moved[seat] |= !made.timeout && made.name != RESIGN;
        if made.name == RESIGN {
            (self.occupants[seat].stand_in, self.untold_forfeit[seat]) = (None, made.timeout || made.claimed);
        }
        self.moves_in_turn += 1;
        if played.ends_turn {
            (self.turns, self.moves_in_turn) = (self.turns + 1, 0);
            self.timeouts[seat] = if made.timeout { self.timeouts[seat].saturating_add(1) } else { 0 };
        }
        let stand_in = self.occupants[seat].stand_in.is_some() && !made.timeout && made.name != RESIGN;
        self.moves.push(Move { name: played.name, stand_in, ..made });
        if self.status() == Status::Over {
            self.score = self.score_after_deal();
        }
        Ok(())
    }

    /// The match's score once this deal has been played out.
    fn score_after_deal(&self) -> Option<MatchScore> {
        let (mut score, play) = (self.score.clone()?, self.play.as_ref()?);
        for winner in play.outcome()?.winners.iter() {
            *score.scores.get_mut(winner.index())? += play.points();
        }
        let points = |seat: &Seat| score.scores.get(seat.index()).copied();
        let best = play.playing().iter().filter_map(|seat| points(&seat)).max()?;
        // Bots do not play a match out among themselves.
        if best >= score.to || play.playing().len() < 2 || self.people().next().is_none() {
            score.winners = play.playing().iter().filter(|seat| points(seat) == Some(best)).collect();
        }
        Some(score)
    }

    pub fn status(&self) -> Status {
        match &self.play {
            _ if self.ended.is_some() => Status::Over,
            None => Status::Waiting,
            Some(play) if play.turn().is_some() => Status::Playing,
            Some(_) => Status::Over,
        }
    }

    pub fn seq(&self) -> u64 {
        self.moves.len() as u64
    }

    pub fn turn(&self) -> Option<Seat> {
        self.play.as_ref().filter(|_| self.ended.is_none())?.turn()
    }

    pub fn seated(&self) -> impl Iterator<Item = (Seat, &Occupant)> + Clone {
        Seat::all(MAX_SEATS).zip(&self.occupants)
    }

    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.seated().find(|(_, occupant)| occupant.player == Some(player)).map(|(seat, _)| seat)
    }

    pub fn has_resigned(&self, seat: Seat) -> bool {
        self.play.as_ref().is_some_and(|play| !play.playing().contains(seat))
    }

    /// Whether the player in this seat walked away from a game that goes on, and has been shown as much.
    pub fn has_gone(&self, seat: Seat) -> bool {
        let earlier = &self.moves[..self.moves.len().saturating_sub(1)];
        self.has_resigned(seat)
            && self.status() == Status::Playing
            && earlier.iter().any(|made| made.seat == seat && made.name == RESIGN && !made.timeout && !made.claimed)
    }

    /// Whether this seat's player may not know that the game goes on without them.
    pub fn has_untold_forfeit(&self, seat: Seat) -> bool {
        self.untold_forfeit[seat.index()] && self.status() == Status::Playing
    }

    /// The players who have not resigned. Built-in bots are no players.
    pub fn people(&self) -> impl Iterator<Item = (Seat, PlayerId)> + Clone {
        self.seated().filter(|(seat, _)| !self.has_resigned(*seat)).filter_map(|(seat, it)| Some((seat, it.player?)))
    }

    pub fn host(&self) -> Option<PlayerId> {
        self.occupants.iter().filter(|occupant| !occupant.awaited).find_map(|occupant| occupant.player)
    }

    pub fn is_ready(&self) -> bool {
        self.occupants.len() == self.seats && self.occupants.iter().all(|occupant| !occupant.awaited)
    }

    pub fn is_alone_against_bots(&self) -> bool {
        let people = self.occupants.iter().filter(|occupant| occupant.player.is_some()).count();
        people == 1 && self.started.is_some() && self.season.is_none()
    }

    /// Whether it is for those who were asked alone, so that a seat which they give up is not offered to others.
    pub fn is_by_invitation(&self) -> bool {
        matches!(self.offer, Some(Offer::Challenge | Offer::Rematch))
    }

    /// The code under which its chat is kept.
    pub fn first_table(&self) -> Code {
        self.origin.unwrap_or(self.code)
    }

    /// Whether the game counts towards the ratings, or will if it is played out.
    pub fn is_rated(&self) -> bool {
        let is_over = self.status() == Status::Over;
        let takes_part = |seat: Seat| self.has_moved[seat.index()] || !(is_over || self.has_resigned(seat));
        let is_void = is_over && self.play.as_ref().and_then(|play| play.outcome()).is_none();
        !(self.casual || self.had_stand_in || is_void)
            && self.seated().all(|(seat, occupant)| occupant.player.is_some() && takes_part(seat))
            && self.kind.house_rules(&self.options).next().is_none()
    }

    pub fn result(&self) -> Option<GameResult> {
        if self.status() != Status::Over {
            return None;
        }
        let secret = self.seal.as_ref().map(|_| self.secret.reveal().to_owned());
        Some(match self.play.as_ref().and_then(|play| play.outcome()) {
            Some(outcome) => GameResult::new(outcome, secret),
            None => GameResult { winners: Vec::new(), reason: reason::CLOSED.into(), secret },
        })
    }

    /// None while the table has not ended.
    pub fn report(&self) -> Option<FixtureReport> {
        self.ended?;
        let (outcome, sides) = (self.play.as_ref().and_then(|play| play.outcome()), [0, 1]);
        Some(match outcome.map(|outcome| outcome.winners) {
            Some(winners) => {
                FixtureReport::Played { won: sides.map(|side| winners.iter().any(|it| it.index() == side)) }
            }
            None => {
                FixtureReport::Closed { came: sides.map(|side| self.occupants.get(side).is_some_and(|it| !it.awaited)) }
            }
        })
    }

    pub fn record(&self) -> Option<Record> {
        Some(Record {
            format: Record::format_for(&self.options),
            table: self.code.into(),
            game: self.kind.name().into(),
            rules: Record::rules_of(self.kind),
            options: (*self.options).clone(),
            players: self.occupants.iter().map(|occupant| occupant.name.clone()).collect(),
            bots: self.occupants.iter().map(|occupant| occupant.bot).collect(),
            started: self.started.map(|at| at.to_string()),
            ended: self.ended?.to_string(),
            seal: self.seal.clone(),
            moves: self.moves.clone(),
            result: self.result()?,
        })
    }
}
