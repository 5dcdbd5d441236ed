//! A season while it is in memory: it watches its tables and its deadline, and tells its followers of changes.
//!
//! A table tells its season when it has ended, but that can be lost: the season also inspects its open tables whenever
//! it has been read, and on a slow timer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use protocol::{Code, Push, Status};
use store::{Time, Topic};
use tokio::time::Instant;

use super::absences::Absences;
use super::decide::Command;
use super::inspection::inspect_tables;
use super::progress::Expiries;
use super::state::SeasonState;
use crate::followers::Followers;
use crate::outbox::{self, Priority};
use crate::peer_message::PeerMessage;
use crate::presence::Presence;
use crate::runtime::{Actor, Aggregate, Alarm, Message, PublishReason, Replayed, Runtime};
use crate::table::{FixtureReport, Table};

const INSPECTION_PERIOD: Duration = Duration::from_secs(20);
/// The least time between two `season_changed`.
const NOTIFICATION_PERIOD: Duration = Duration::from_millis(500);
/// After a restart or an outage nobody loses by walkover for this long, or for a round's time if that is less.
const GRACE: Duration = Duration::from_secs(5 * 60);

pub(crate) enum SeasonMessage {
    /// One of its members has connected to this server, or has left it.
    PresenceChanged,
    TableEnded(Code, FixtureReport),
    /// Another server says that there is something new to see, which may be no more than who is connected.
    PeerChanged,
    /// A server may have gone between the end of a table and the taking down of its result.
    PeerLost,
}

pub(crate) enum Timer {
    Deadline,
    Absence,
    Inspect,
    Advance,
    Notify,
}

/// Who has yet to be told of a change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Recipients {
    Nobody,
    ThisServer,
    AllServers,
}

pub(crate) struct Season {
    tables: Arc<Runtime<Table>>,
    code: Code,
    /// They are told of changes without asking. Holding them is what lets this server hear where they are connected.
    members: Vec<Arc<Presence>>,
    pub followers: Followers,
    reports: HashMap<Code, FixtureReport>,
    absences: Absences,
    /// The withdrawals so far, and whether the season is over. Each change of them may end tables.
    endings: (usize, bool),
    /// Whether something has happened that may let the season go on.
    may_advance: bool,
    to_notify: Recipients,
    next_notification: Instant,
    next_inspection: Instant,
    /// The deadline that has been found to have passed.
    expired: Option<Time>,
    last_outage: Option<Instant>,
}

impl Season {
    pub fn new(tables: Arc<Runtime<Table>>, code: Code) -> Season {
        Season {
            tables,
            code,
            members: Vec::new(),
            followers: Followers::default(),
            reports: HashMap::new(),
            absences: Absences::default(),
            endings: (0, false),
            may_advance: false,
            to_notify: Recipients::Nobody,
            next_notification: Instant::now(),
            next_inspection: Instant::now(),
            expired: None,
            last_outage: None,
        }
    }

    /// When the current round's time is up.
    pub fn deadline(&self, season: &SeasonState) -> Option<Instant> {
        let earliest = self.up_since() + season.config.round_time()?.min(GRACE);
        Some(self.tables.services.instant_of(season.deadline()?).max(earliest))
    }

    fn up_since(&self) -> Instant {
        self.last_outage.into_iter().fold(*self.tables.services.outages.up_since.lock(), Instant::max)
    }

    fn is_overdue(&self, season: &SeasonState) -> bool {
        self.expired.is_some() && self.expired == season.deadline()
    }

    fn expiries(&self, season: &SeasonState) -> Expiries {
        Expiries { overdue: self.is_overdue(season), absentees: self.absences.absentees() }
    }

    fn note_absences(&mut self, season: &SeasonState) {
        let (people, up_since) = (&self.tables.services.people, self.up_since());
        self.absences.update(season, |player| Some(people.find(player)?.gone_since()?.max(up_since)));
    }

    /// Has each member's going reported to this season, for as long as that can matter.
    fn update_members(&mut self, season: &SeasonState) {
        let (people, members) = (&self.tables.services.people, season.players());
        let former = std::mem::replace(&mut self.members, members.iter().map(|&player| people.of(player)).collect());
        for presence in former.iter().chain(&self.members) {
            presence.set_in_season(self.code, !season.ended && members.contains(&presence.player));
        }
    }

    fn tell_viewers(&self, push: &Push) {
        let line = outbox::encode(push);
        self.members.iter().for_each(|member| member.push(&line, Priority::Essential));
        let others =
            self.followers.iter().filter(|it| !self.members.iter().any(|member| Arc::ptr_eq(member, &it.presence)));
        others.for_each(|follower| follower.outbox.push(&line, Priority::Essential));
    }

    fn tell_of_change(&mut self) {
        self.tell_viewers(&Push::SeasonChanged { season: self.code });
        if std::mem::replace(&mut self.to_notify, Recipients::Nobody) == Recipients::AllServers {
            for topic in self.members.iter().map(|it| Topic::Player(it.player)).chain([Topic::Journal(self.code)]) {
                self.tables.services.notify_peers(topic, PeerMessage::SeasonChanged(self.code));
            }
        }
        self.next_notification = Instant::now() + NOTIFICATION_PERIOD;
    }
}

impl Actor for Season {
    type State = SeasonState;
    type Timer = Timer;
    type Message = SeasonMessage;

    fn publish(&mut self, season: &SeasonState, reason: PublishReason) {
        self.update_members(season);
        self.note_absences(season);
        let endings = (season.entrants.iter().filter(|entrant| entrant.withdrawn).count(), season.ended);
        // Tables may have ended while nobody was here to be told.
        let may_have_missed = matches!(reason, PublishReason::Loaded | PublishReason::Resumed);
        if std::mem::replace(&mut self.endings, endings) != endings || may_have_missed {
            self.next_inspection = Instant::now();
        }
        self.may_advance = true;
        self.to_notify = self.to_notify.max(match reason {
            PublishReason::Local => Recipients::AllServers,
            PublishReason::Remote | PublishReason::Resumed => Recipients::ThisServer,
            PublishReason::Loaded => Recipients::Nobody,
        });
    }

    fn on_opened(&self, table: Code) {
        self.tables.open_and_send(table, Message::Announce(0, PublishReason::Local));
    }

    fn on_message(&mut self, season: &SeasonState, message: SeasonMessage) {
        self.note_absences(season);
        match message {
            SeasonMessage::PresenceChanged => (self.may_advance, self.to_notify) = (true, Recipients::AllServers),
            SeasonMessage::TableEnded(table, report) => {
                self.reports.insert(table, report);
                self.may_advance = true;
            }
            SeasonMessage::PeerChanged => self.to_notify = self.to_notify.max(Recipients::ThisServer),
            SeasonMessage::PeerLost => self.next_inspection = Instant::now(),
        }
    }

    /// A running season stays in memory while it has a table open, an absentee or a deadline near. The store wakes it for a far one.
    fn next_alarm(&self, season: &Replayed<SeasonState>) -> (Alarm<Timer>, Instant) {
        let (deadline, now) = (self.deadline(season), Instant::now());
        let is_needed = season.open_tables().next().is_some()
            || self.absences.next_limit().is_some()
            || deadline.is_some_and(|deadline| deadline < now + GRACE)
            || (season.status() != Status::Over && !self.followers.is_empty());
        // Of those that are due, the first fires.
        let alarms = [
            deadline.filter(|_| !self.is_overdue(season)).map(|when| (Alarm::Deadline(Timer::Deadline), when)),
            self.absences.next_limit().map(|when| (Alarm::Deadline(Timer::Absence), when)),
            Some((Alarm::Work(Timer::Inspect), self.next_inspection)),
            self.may_advance.then_some((Alarm::Work(Timer::Advance), now)),
            (self.to_notify != Recipients::Nobody).then_some((Alarm::Work(Timer::Notify), self.next_notification)),
            (!is_needed).then_some((Alarm::Unload, self.next_notification)),
        ];
        alarms.into_iter().flatten().min_by_key(|(_, when)| now.max(*when)).expect("there is always an inspection")
    }

    async fn on_alarm(&mut self, season: &Replayed<SeasonState>, timer: Timer) -> store::Result<Option<Command>> {
        match timer {
            Timer::Deadline => (self.expired, self.next_inspection) = (season.deadline(), Instant::now()),
            Timer::Absence => {
                self.note_absences(season);
                self.absences.expire();
                self.next_inspection = Instant::now();
            }
            Timer::Inspect => {
                let expiries = self.expiries(season);
                self.reports.extend(inspect_tables(&self.tables, season, &expiries).await);
                (self.next_inspection, self.may_advance) = (Instant::now() + INSPECTION_PERIOD, true);
            }
            Timer::Notify => self.tell_of_change(),
            Timer::Advance => {
                // Who is connected decides what happens, so the other servers are asked afresh.
                self.members.iter().for_each(|member| member.refresh());
                if let Some(cluster) = &self.tables.services.cluster
                    && !cluster.sync().await
                {
                    return Err(store::Error::Unavailable("this server is out of touch with its cluster".into()));
                }
                self.may_advance = false;
                self.note_absences(season);
                let (expiries, reports) = (self.expiries(season), std::mem::take(&mut self.reports));
                return Ok(Some(Command::Advance { expiries, reports, touched: season.touched }));
            }
        }
        Ok(None)
    }

    fn on_outage(&mut self) {
        (self.last_outage, self.expired) = (Some(Instant::now()), None);
    }

    fn notify(&self, text: &str) {
        self.tell_viewers(&Push::Notice { table: None, text: text.into() });
    }
}
