//! A season while it is in memory: it watches its tables and its deadline, and tells its followers of changes.
//!
//! A table tells its season when it has ended, but that can be lost: the season also inspects its open tables whenever
//! it has been read, and on a slow timer.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use protocol::{Code, Push, Refusal, Status};
use store::{Time, Topic};
use tokio::time::Instant;

use super::decide::Command;
use super::state::{Entrant, SeasonState};
use crate::outbox::{self, Outbox, Priority};
use crate::peer_message::PeerMessage;
use crate::presence::{Presence, Viewer};
use crate::refusals::is_permanent;
use crate::runtime::{Actor, Alarm, Replayed, Runtime, Update};
use crate::table::{self, FixtureReport, Table};

const INSPECTION_PERIOD: Duration = Duration::from_secs(20);
/// The least time between two `season_changed`.
const NOTIFICATION_PERIOD: Duration = Duration::from_millis(500);
/// After a restart or an outage nobody loses by walkover for this long, or for a round's time if that is less.
const GRACE: Duration = Duration::from_secs(5 * 60);

pub(crate) enum SeasonMessage {
    /// One of its players has connected.
    Arrived,
    TableEnded(Code, FixtureReport),
    Unfollow(Arc<Outbox>),
    /// Another server says that there is something new to see, which may be no more than who is connected.
    PeerChanged,
    /// A server may have gone between the end of a table and the taking down of its result.
    PeerLost,
}

pub(crate) enum Timer {
    Deadline,
    Inspect,
    Advance,
    Notify,
}

/// Who has yet to be told of a change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Untold {
    Nobody,
    ThisServer,
    AllServers,
}

pub(crate) struct Season {
    tables: Arc<Runtime<Table>>,
    code: Code,
    /// They are told of changes without asking. Holding them is what lets this server hear where they are connected.
    members: Vec<Arc<Presence>>,
    followers: Vec<Viewer>,
    reports: HashMap<Code, FixtureReport>,
    withdrawals: usize,
    /// Whether something has happened that may let the season go on.
    may_advance: bool,
    untold: Untold,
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
            followers: Vec::new(),
            reports: HashMap::new(),
            withdrawals: 0,
            may_advance: false,
            untold: Untold::Nobody,
            next_notification: Instant::now(),
            next_inspection: Instant::now(),
            expired: None,
            last_outage: None,
        }
    }

    pub fn follow(&mut self, viewer: Viewer) {
        self.unfollow(&viewer.outbox);
        self.followers.push(viewer);
    }

    fn unfollow(&mut self, outbox: &Arc<Outbox>) {
        self.followers.retain(|other| !Arc::ptr_eq(&other.outbox, outbox) && !other.outbox.is_closed());
    }

    /// When the current round's time is up.
    pub fn deadline(&self, season: &SeasonState) -> Option<Instant> {
        let services = &self.tables.services;
        let up_since = self.last_outage.into_iter().fold(*services.outages.up_since.lock(), Instant::max);
        Some(services.instant_of(season.deadline()?).max(up_since + season.allowance()?.min(GRACE)))
    }

    fn is_overdue(&self, season: &SeasonState) -> bool {
        self.expired.is_some() && self.expired == season.deadline()
    }

    /// Ends the tables that a deadline or a withdrawal has overtaken, and collects the reports of all that have ended.
    async fn inspect_tables(&mut self, season: &SeasonState) {
        let (tables, overdue) = (&self.tables, self.is_overdue(season));
        let open: Vec<_> = season.undecided().filter_map(|(_, it)| Some((it.table?, season.sides(it)))).collect();
        let inspections: Vec<_> = open.iter().map(|&(table, sides)| inspect(tables, table, sides, overdue)).collect();
        for ((table, _), inspected) in open.iter().zip(join_all(inspections).await) {
            let report = match inspected {
                // A fixture whose table is damaged is played again.
                Err(refusal) if is_permanent(&refusal) => Some(FixtureReport::Closed { came: [true; 2] }),
                inspected => inspected.ok().flatten(),
            };
            self.reports.extend(report.map(|report| (*table, report)));
        }
        (self.next_inspection, self.may_advance) = (Instant::now() + INSPECTION_PERIOD, true);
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
        if std::mem::replace(&mut self.untold, Untold::Nobody) == Untold::AllServers {
            for topic in self.members.iter().map(|it| Topic::Player(it.player)).chain([Topic::Journal(self.code)]) {
                self.tables.services.notify_peers(topic, PeerMessage::SeasonChanged(self.code));
            }
        }
        self.next_notification = Instant::now() + NOTIFICATION_PERIOD;
    }
}

async fn inspect(
    tables: &Arc<Runtime<Table>>,
    table: Code,
    sides: [&Entrant; 2],
    overdue: bool,
) -> Result<Option<FixtureReport>, Refusal> {
    if overdue || sides.iter().any(|side| side.withdrawn) {
        tables.execute(table, table::Command::Close { running_too: false }).await?;
    }
    for player in sides.map(|side| side.occupant.player.filter(|_| side.withdrawn)).into_iter().flatten() {
        tables.execute(table, table::Command::Act(player, table::Action::Leave { resign: true })).await?;
    }
    tables.with(table, |_, table| table.report()).await
}

impl Actor for Season {
    type State = SeasonState;
    type Timer = Timer;
    type Message = SeasonMessage;

    fn publish(&mut self, season: &SeasonState, update: Update) {
        let people = &self.tables.services.people;
        self.members = season.members().into_iter().map(|player| people.of(player)).collect();
        let withdrawals = season.entrants.iter().filter(|entrant| entrant.withdrawn).count();
        // Tables may have ended while nobody was here to be told.
        let may_have_missed = matches!(update, Update::Loaded | Update::Resumed);
        if std::mem::replace(&mut self.withdrawals, withdrawals) != withdrawals || may_have_missed {
            self.next_inspection = Instant::now();
        }
        self.may_advance = true;
        self.untold = self.untold.max(match update {
            Update::Local => Untold::AllServers,
            Update::Remote | Update::Resumed => Untold::ThisServer,
            Update::Loaded => Untold::Nobody,
        });
    }

    fn on_opened(&self, table: Code) {
        self.tables.announce(table, 0, Update::Local);
    }

    fn on_message(&mut self, _: &SeasonState, message: SeasonMessage) {
        match message {
            SeasonMessage::Arrived => (self.may_advance, self.untold) = (true, Untold::AllServers),
            SeasonMessage::TableEnded(table, report) => {
                self.reports.insert(table, report);
                self.may_advance = true;
            }
            SeasonMessage::Unfollow(outbox) => self.unfollow(&outbox),
            SeasonMessage::PeerChanged => self.untold = self.untold.max(Untold::ThisServer),
            SeasonMessage::PeerLost => self.next_inspection = Instant::now(),
        }
    }

    /// A running season stays in memory while it has a table open or a deadline near. The store wakes it for a far one.
    fn next_alarm(&self, season: &Replayed<SeasonState>) -> (Alarm<Timer>, Instant) {
        let (deadline, now) = (self.deadline(season), Instant::now());
        let is_needed = season.undecided().any(|(_, fixture)| fixture.table.is_some())
            || deadline.is_some_and(|deadline| deadline < now + GRACE)
            || (season.status() != Status::Over && self.followers.iter().any(|it| !it.outbox.is_closed()));
        // Of those that are due, the first rings.
        let alarms = [
            deadline.filter(|_| !self.is_overdue(season)).map(|when| (Alarm::Deadline(Timer::Deadline), when)),
            Some((Alarm::Work(Timer::Inspect), self.next_inspection)),
            self.may_advance.then_some((Alarm::Work(Timer::Advance), now)),
            (self.untold != Untold::Nobody).then_some((Alarm::Work(Timer::Notify), self.next_notification)),
            (!is_needed).then_some((Alarm::Unload, self.next_notification)),
        ];
        alarms.into_iter().flatten().min_by_key(|(_, when)| now.max(*when)).expect("there is always an inspection")
    }

    async fn on_alarm(&mut self, season: &Replayed<SeasonState>, timer: Timer) -> store::Result<Option<Command>> {
        match timer {
            Timer::Deadline => (self.expired, self.next_inspection) = (season.deadline(), Instant::now()),
            Timer::Inspect => self.inspect_tables(season).await,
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
                let (overdue, reports) = (self.is_overdue(season), std::mem::take(&mut self.reports));
                return Ok(Some(Command::Advance { overdue, reports, touched: season.touched }));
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
