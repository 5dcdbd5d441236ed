//! One game in the arena, with the states and the record that a server would make of it.

use std::sync::Arc;
use std::time::Duration;

use games::{DynGame, GameKind, MoveError, Options, RESIGN, Rng, Seat, Secret, SetupError};
use jiff::Timestamp;
use protocol::{Code, GameResult, Move, Player, Push, Record, State, Status};
use smol_str::SmolStr;

pub struct LocalGame {
    code: Code,
    kind: &'static GameKind,
    options: Arc<Options>,
    names: Vec<SmolStr>,
    secret: Secret,
    started: Timestamp,
    play: Box<dyn DynGame>,
    moves: Vec<Move>,
}

impl LocalGame {
    pub fn deal(
        kind: &'static GameKind,
        options: Arc<Options>,
        names: Vec<SmolStr>,
        secret: Secret,
    ) -> Result<LocalGame, SetupError> {
        let play = kind.start(names.len(), &options, &secret)?;
        Ok(LocalGame {
            code: Code::random(),
            kind,
            options,
            names,
            secret,
            started: Timestamp::now(),
            play,
            moves: vec![],
        })
    }

    pub fn play(&self) -> &dyn DynGame {
        &*self.play
    }

    pub fn moves_made(&self) -> usize {
        self.moves.len()
    }

    pub fn make_move(&mut self, seat: Seat, name: &str) -> Result<(), MoveError> {
        let played = self.play.play(seat, name)?;
        self.moves.push(Move::new(seat, played.name));
        Ok(())
    }

    /// Lets a built-in bot, whose name has been checked, move for the seat in turn.
    pub fn make_bot_move(&mut self, seat: Seat, bot: &str, rng: &mut Rng) {
        let chosen = self.play.ask_bot(bot, rng).expect("the bot exists and the game is on").make();
        self.make_move(seat, &chosen).expect("a built-in bot makes legal moves");
    }

    pub fn resign(&mut self, seat: Seat) {
        if self.play.resign(seat).is_ok() {
            self.moves.push(Move::new(seat, RESIGN));
        }
    }

    /// A seat's part of the finished game, from 0 to 1. A shared win or a draw is split.
    pub fn share(&self, seat: Seat) -> f64 {
        let winners = self.play.outcome().map(|outcome| outcome.winners).unwrap_or_default();
        let sharing = if winners.is_empty() { self.play.playing() } else { winners };
        f64::from(sharing.contains(seat)) / sharing.len() as f64
    }

    /// It has no seal and no secret, which would let a bot recognise a deal when it comes round again.
    pub fn state(&self, seat: Seat, move_time: Duration) -> State {
        let (turn, playing) = (self.play.turn(), self.play.playing());
        let players = Seat::all(self.names.len()).map(|seat| Player {
            name: self.names[seat.index()].clone(),
            bot: true,
            built_in: None,
            connected: true,
            resigned: !playing.contains(seat),
            awaited: false,
            stand_in: None,
        });
        State {
            table: self.code,
            game: self.kind.name().into(),
            options: Arc::clone(&self.options),
            seats: self.names.len(),
            seq: self.moves.len() as u64,
            status: if turn.is_some() { Status::Playing } else { Status::Over },
            players: players.collect(),
            you: Some(seat),
            turn,
            clock_ms: turn.map(|_| move_time.as_millis() as u64),
            seal: None,
            view: Some(self.play.view(Some(seat))),
            legal: if turn == Some(seat) { self.play.legal() } else { Vec::new() },
            last: self.moves.last().cloned(),
            result: self.play.outcome().map(|outcome| GameResult::new(outcome, None)),
            next: None,
            private: false,
            score: None,
            season: None,
            rated: None,
            origin: None,
            offer: None,
            declined: Vec::new(),
            absent: Vec::new(),
        }
    }

    /// The state as a message, with its `type`.
    pub fn message(&self, seat: Seat, move_time: Duration) -> Push {
        Push::State(Arc::new(self.state(seat, move_time)))
    }

    /// None until the game is over.
    pub fn into_record(self) -> Option<Record> {
        let to_the_second = |time: Timestamp| format!("{time:.0}");
        let sealed = self.kind.spec.sealed;
        Some(Record {
            format: Record::format_for(&self.options),
            table: self.code.into(),
            game: self.kind.name().into(),
            rules: Record::rules_of(self.kind),
            options: Options::clone(&self.options),
            bots: vec![true; self.names.len()],
            players: self.names,
            started: Some(to_the_second(self.started)),
            ended: to_the_second(Timestamp::now()),
            seal: sealed.then(|| self.secret.seal()),
            moves: self.moves,
            result: GameResult::new(self.play.outcome()?, sealed.then(|| self.secret.reveal().into())),
        })
    }
}
