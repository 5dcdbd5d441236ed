//! A table while it is in memory: it shows its state, passes chat on, runs the clock and moves for the bots.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use games::{BotDecision, RESIGN, Rng};
use protocol::{Chat, ChatLine, Code, ErrorCode, Push, Refusal, Seat, SmolStr, Status};
use store::{PlayerId, Topic};
use tokio::time::Instant;

use super::audience::Audience;
use super::clock::Clock;
use super::decide::Command;
use super::encode::Times;
use super::event::Event;
use super::expiry;
use super::state::{FixtureReport, TableState};
use crate::bot_pool::Urgency;
use crate::peer_message::PeerMessage;
use crate::presence::Viewer;
use crate::runtime::{Actor, Alarm, Message, PublishReason, Replayed, Runtime};

/// A table that nobody attends stays in memory this long, so that its clock outlasts a broken connection. A finished
/// one stays this long for its watchers.
const LINGER: Duration = Duration::from_secs(10 * 60);
/// A table stays this long for its next deal to open, so that it is not forgotten since when a player has been gone.
const NEXT_DEAL_WAIT: Duration = Duration::from_secs(5);
/// The turns that the clock plays in a row before it resigns.
const MAX_TIMEOUTS: u8 = 2;
/// Before its first move in a match's next deal, a bot pauses this many times as long, for the result to be read.
const BETWEEN_DEALS: u32 = 6;
/// A bot pauses before this many moves of one turn, and makes the rest at once.
const PAUSES_PER_TURN: u32 = 2;
/// The server that stored the last event has this long to move for a bot or a clock before the others try.
const HEAD_START: Duration = Duration::from_millis(1500);
/// Two servers' clocks that differ by less than this are left alone.
const CLOCK_SLACK: Duration = Duration::from_millis(500);

pub(crate) enum TableMessage {
    /// A player has connected or gone.
    PresenceChanged,
    Chat(PlayerId, Box<ChatLine>),
    PeerClock {
        turn: u32,
        left: Duration,
    },
}

pub(crate) enum Timer {
    Bot(Seat),
    Timeout(Seat),
    Returned(Seat),
    Close,
}

/// Tells a season, by its code, that this table of its has ended. It is set once there are seasons, which need tables.
pub(crate) type EndingListener = OnceLock<Box<dyn Fn(Code, Code, FixtureReport) + Send + Sync>>;

pub(crate) struct Table {
    tables: Arc<Runtime<Table>>,
    on_ending: Arc<EndingListener>,
    code: Code,
    audience: Audience,
    clock: Clock,
    /// The moves that have been shown.
    seq: u64,
    /// The id of the last line of chat that was begun here.
    chat_id: i64,
    /// When anything was last shown.
    active_at: Instant,
    /// When a bot that is in turn may move.
    bot_may_move: Instant,
    /// Where the move of a bot that is thinking will be. None there means that it could not think.
    bot_move: Option<Arc<OnceLock<Option<SmolStr>>>>,
    /// How much later this copy acts than it would by itself, so that a bot thinks on one server only.
    delay: Duration,
    rng: Rng,
}

impl Table {
    pub fn new(tables: Arc<Runtime<Table>>, on_ending: Arc<EndingListener>, code: Code) -> Table {
        tables.services.metrics.tables.inc();
        let (now, seed) = (Instant::now(), getrandom::u64().expect("the operating system has a random source"));
        let (audience, clock, seq, chat_id, bot_move, delay) = Default::default();
        let rng = Rng::with_seed(seed);
        Table {
            tables,
            on_ending,
            code,
            audience,
            clock,
            seq,
            chat_id,
            active_at: now,
            bot_may_move: now,
            bot_move,
            delay,
            rng,
        }
    }

    /// Sees to it that this connection gets a state.
    pub fn show(&mut self, table: &TableState, viewer: &Viewer) {
        if !self.refresh(table, false) {
            self.audience.show(table, self.times(Instant::now()), viewer);
        }
    }

    /// The connection watches for as long as it keeps what is returned.
    pub fn watch(&mut self, table: &TableState, viewer: &Viewer) -> Arc<Viewer> {
        let watching = self.audience.watchers.add(viewer);
        self.show(table, viewer);
        watching
    }

    pub fn check_attends(&self, table: &TableState, viewer: &Viewer) -> Result<(), Refusal> {
        let is_watching = || self.audience.watchers.iter().any(|watcher| Arc::ptr_eq(&watcher.outbox, &viewer.outbox));
        if table.seat_of(viewer.presence.player).is_none() && !is_watching() {
            return Err(ErrorCode::NotSeated.because("join or watch the table first"));
        }
        Ok(())
    }

    /// The line that this would be, if the viewer may talk here.
    pub fn compose(&mut self, table: &TableState, viewer: &Viewer, text: String) -> Result<ChatLine, Refusal> {
        self.check_attends(table, viewer)?;
        table.check_not_removed(viewer.presence.player)?;
        self.chat_id = self.tables.services.now().0.max(self.chat_id + 1);
        Ok(ChatLine { id: self.chat_id, from: viewer.presence.name(), text })
    }

    /// Passes a line on to everyone at the table, on every server.
    pub fn say(&mut self, table: &TableState, sender: PlayerId, line: ChatLine) {
        let message = || PeerMessage::Chat { sender, line: line.clone() };
        self.tables.services.send_to_peers(Topic::Journal(self.code), message);
        self.on_message(table, TableMessage::Chat(sender, Box::new(line)));
    }

    /// What the strongest bot would do in the player's place.
    pub fn hint(&mut self, table: &TableState, player: PlayerId) -> Result<BotDecision, Refusal> {
        table.check_turn(table.require_seat(player)?)?;
        let strongest = table.kind.bots().last().filter(|_| table.is_alone_against_bots());
        let decision = strongest.and_then(|bot| table.play.as_ref()?.ask_bot(bot, &mut self.rng));
        decision.ok_or_else(|| ErrorCode::NotAllowed.because("hints are for a game alone against bots"))
    }

    /// Brings the audience and the clock up to date. Everyone is sent a state if that is `forced`, or if someone has
    /// come or gone; the return value says whether they were.
    fn refresh(&mut self, table: &TableState, forced: bool) -> bool {
        let (now, was_shown) = (Instant::now(), self.audience.status().is_some());
        let is_news = (self.audience.update(&self.tables.services, table) && was_shown) || forced;
        let person_in_turn = table.turn().is_some_and(|seat| self.audience.is_person(seat));
        self.clock.set(table.turns, table.clock.filter(|_| person_in_turn), self.is_running(table), now);
        if is_news {
            self.active_at = now;
            self.audience.show_everyone(table, self.times(now));
        }
        is_news
    }

    /// Outside a season, clocks and stand-ins wait while nobody is there.
    fn is_running(&self, table: &TableState) -> bool {
        table.season.is_some() || self.audience.has_people()
    }

    fn is_bot_to_move(&self, table: &TableState, seat: Seat) -> bool {
        !self.audience.is_person(seat) && (table.occupants[seat.index()].player.is_none() || self.is_running(table))
    }

    fn times(&self, now: Instant) -> Times {
        Times {
            clock_ms: self.clock.reading(now).map(|(_, left)| left.as_millis() as u64),
            absent: self.audience.absences(&self.tables.services),
        }
    }

    /// Counts the moves and the ending that this server has stored, and tells the table's season of that.
    fn report(&self, table: &TableState, before: Status) {
        let metrics = &self.tables.services.metrics;
        metrics.moves.inc_by(table.seq().saturating_sub(self.seq));
        let Some(report) = table.report().filter(|_| before != Status::Over) else { return };
        metrics.games.inc_by((before == Status::Playing).into());
        if let (Some(tag), Some(listener)) = (&table.season, self.on_ending.get()) {
            listener(tag.season, self.code, report);
        }
    }

    /// A copy that is opened in the middle of a turn starts it afresh. One that has been counting puts that right.
    fn share_clock(&self) {
        if let Some((turn, left)) = self.clock.reading(Instant::now()) {
            self.tables.services.notify_peers(Topic::Journal(self.code), PeerMessage::Clock { turn, left });
        }
    }

    /// None while the bot thinks. One that cannot, for want of room or through a fault, makes the game's fallback move.
    fn choose_for_bot(&mut self, table: &TableState, seat: Seat) -> Option<SmolStr> {
        let (play, bot) = (table.play.as_ref()?, table.occupants[seat.index()].played_by());
        let chosen = match self.bot_move.take() {
            Some(thought) => thought.get().cloned().flatten(),
            None => match bot.and_then(|bot| play.ask_bot(bot, &mut self.rng)) {
                Some(search @ BotDecision::Pending(_)) => {
                    let (thought, tables, code) = (Arc::new(OnceLock::new()), self.tables.clone(), self.code);
                    self.bot_move = Some(thought.clone());
                    let is_unattended = table.season.is_some() && !self.audience.has_people();
                    let urgency = if is_unattended { Urgency::Background } else { Urgency::PlayerWaits };
                    self.tables.services.bots.think(search, urgency, move |chosen| {
                        thought.get_or_init(|| chosen);
                        tables.wake(code);
                    });
                    return None;
                }
                immediate => immediate.map(BotDecision::make),
            },
        };
        chosen.or_else(|| play.fallback(&mut self.rng))
    }

    fn idle_alarm(&self, table: &Replayed<TableState>) -> (Alarm<Timer>, Instant) {
        let services = &self.tables.services;
        let close = Alarm::Deadline(Timer::Close);
        let (alarm, when) = expiry::next(table, self.audience.has_people(), services.now(), close);
        let (when, unload) = (services.instant_of(when), self.active_at + LINGER);
        if unload < when && !self.audience.is_attended() { (Alarm::Unload, unload) } else { (alarm, when) }
    }
}

impl Actor for Table {
    type State = TableState;
    type Timer = Timer;
    type Message = TableMessage;

    fn publish(&mut self, table: &TableState, reason: PublishReason) {
        let (before, has_grown) =
            (self.audience.status(), matches!(reason, PublishReason::Local | PublishReason::Remote));
        let has_times = || table.clock.is_some() || !self.times(Instant::now()).absent.is_empty();
        self.refresh(table, has_grown || (reason == PublishReason::Resumed && has_times()));
        let services = &self.tables.services;
        if has_grown || before.is_none() {
            let between_deals = table.moves.is_empty() && table.score.as_ref().is_some_and(|score| score.deal > 1);
            let pauses = if between_deals { BETWEEN_DEALS } else { (table.moves_in_turn < PAUSES_PER_TURN).into() };
            let pause = services.config.bot_delay * pauses;
            (self.bot_move, self.bot_may_move) = (None, self.active_at + pause);
            self.delay =
                if reason == PublishReason::Remote && services.cluster.is_some() { HEAD_START } else { Duration::ZERO };
        }
        match (reason, before) {
            (PublishReason::Local, Some(before)) => self.report(table, before),
            (PublishReason::Loaded, _) => self.share_clock(),
            _ => {}
        }
        self.seq = table.seq();
    }

    fn on_opened(&self, next: Code) {
        self.tables.open_and_send(next, Message::Announce(0, PublishReason::Local));
    }

    fn on_message(&mut self, table: &TableState, message: TableMessage) {
        match message {
            TableMessage::PresenceChanged => _ = self.refresh(table, false),
            TableMessage::Chat(sender, line) => {
                let ChatLine { id, from, text } = *line;
                let chat = Chat { table: self.code, origin: table.origin, id, from, text };
                self.audience.say(table, sender, &Push::Chat(Arc::new(chat)));
                self.active_at = Instant::now();
            }
            TableMessage::PeerClock { turn, left } => match self.clock.reading(Instant::now()) {
                Some((own_turn, own)) if own_turn == turn && own > left + CLOCK_SLACK => {
                    self.clock.put_forward(own - left);
                    self.refresh(table, true);
                }
                Some((own_turn, own)) if own_turn == turn && left > own + CLOCK_SLACK => self.share_clock(),
                _ => {}
            },
        }
    }

    fn next_alarm(&self, table: &Replayed<TableState>) -> (Alarm<Timer>, Instant) {
        if let Some(seat) = self.audience.returned().filter(|_| table.status() == Status::Playing) {
            return (Alarm::Work(Timer::Returned(seat)), self.active_at);
        }
        match (table.turn(), self.clock.runs_out(), &self.bot_move) {
            (Some(seat), _, Some(thought)) if thought.get().is_some() => {
                (Alarm::Work(Timer::Bot(seat)), self.active_at)
            }
            // The bot's thread wakes the table long before this.
            (Some(seat), _, Some(_)) => (Alarm::Work(Timer::Bot(seat)), self.bot_may_move + LINGER),
            (Some(seat), Some(runs_out), _) => (Alarm::Deadline(Timer::Timeout(seat)), runs_out + self.delay),
            (Some(seat), None, _) if self.is_bot_to_move(table, seat) => {
                (Alarm::Work(Timer::Bot(seat)), self.bot_may_move + self.delay)
            }
            _ if table.status() == Status::Over && !self.audience.watchers.is_empty() => {
                (Alarm::Unload, self.active_at + LINGER)
            }
            _ if table.status() == Status::Over => {
                (Alarm::Unload, self.active_at + NEXT_DEAL_WAIT * table.next.is_some().into())
            }
            _ => self.idle_alarm(table),
        }
    }

    async fn on_alarm(&mut self, table: &Replayed<TableState>, timer: Timer) -> store::Result<Option<Command>> {
        Ok(match timer {
            Timer::Bot(seat) => self.choose_for_bot(table, seat).map(|name| Command::Append(Event::Move(seat, name))),
            Timer::Timeout(seat) => {
                let play = table.play.as_ref().filter(|_| table.timeouts[seat.index()] < MAX_TIMEOUTS);
                let name = play.and_then(|play| play.fallback(&mut self.rng)).unwrap_or(RESIGN.into());
                Some(Command::Append(Event::Timeout(seat, name)))
            }
            Timer::Returned(seat) => Some(Command::Append(Event::Returned(seat))),
            Timer::Close => Some(Command::Close { running_too: true }),
        })
    }

    fn on_outage(&mut self) {
        self.clock = Clock::default();
    }

    fn notify(&self, text: &str) {
        self.audience.notify(&Push::Notice { table: Some(self.code), text: text.into() });
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.audience.leave_lobby(&self.tables.services);
        self.tables.services.metrics.tables.dec();
    }
}
