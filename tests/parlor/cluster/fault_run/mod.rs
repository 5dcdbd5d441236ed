//! Three servers and hundreds of games while everything fails in turn, and then the checker.
//!
//! `FAULT_SEED` chooses the faults, their order and the players' moves; how those interleave is up to the machine.
//! `FAULT_ROUNDS` is how many times each kind of fault comes.

mod checker;
mod player;

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::Signal;
use testbed::{Cut, Postgres, Relay, psql};

use super::{eventually, season_of_bots};
use crate::support::Server;
use checker::{Breach, Diary, Journals, check, read_journals};
use player::{Notices, Player};

const BOTS_IN_SEASON: usize = 6;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Drain,
    /// For longer than the lease, or for less.
    Freeze {
        long: bool,
    },
    CutCommits,
    RestartDatabase {
        crash: bool,
    },
    FailOver,
}

struct Rig {
    servers: Vec<Server>,
    relay: Relay,
    primary: Postgres,
    standby: Postgres,
    failed_over: bool,
    rng: Rng,
}

impl Rig {
    fn new(seed: u64) -> Rig {
        let primary = Postgres::new();
        let (standby, relay) = (primary.synchronous_standby(), Relay::to(primary.port));
        let mut rig =
            Rig { servers: Vec::new(), relay, primary, standby, failed_over: false, rng: Rng::with_seed(seed) };
        rig.servers = (0..3).map(|_| rig.new_server()).collect();
        rig
    }

    fn new_server(&self) -> Server {
        let url = format!("postgres://parlor@127.0.0.1:{},127.0.0.1:{}/postgres", self.relay.port, self.standby.port);
        Server::with(&[("--database", &url), ("--bot-delay", "30")])
    }

    fn url(&self) -> String {
        if self.failed_over { self.standby.url() } else { self.primary.url() }
    }

    fn count(&self, rows: &str) -> usize {
        psql(&self.url(), &format!("SELECT count(*) FROM {rows}")).parse().unwrap()
    }

    /// Also waits for the standby, since a move is not stored without it.
    fn let_play_go_on(&self, moves: usize) {
        let total = || psql(&self.url(), "SELECT coalesce(sum(length), 0) FROM journals").parse::<usize>().unwrap();
        let before = total();
        eventually(|| {
            sleep(Duration::from_millis(200));
            total() >= before + moves
        });
    }

    fn inflict(&mut self, fault: Fault, notices: &Notices) {
        let victim = self.rng.usize(..self.servers.len());
        match fault {
            Fault::Kill | Fault::Drain => {
                match fault {
                    Fault::Kill => self.servers[victim].kill(),
                    _ => assert!(self.servers[victim].terminate().success()),
                }
                self.servers[victim] = self.new_server();
                notices.doors.lock().unwrap()[victim] = self.servers[victim].address("tcp");
            }
            Fault::Freeze { long } => {
                self.servers[victim].freeze();
                sleep(Duration::from_millis(if long { 7500 } else { self.rng.u64(200..2000) }));
                self.servers[victim].signal(Signal::CONT);
            }
            Fault::CutCommits => {
                for _ in 0..10 {
                    let cuts = self.relay.cuts();
                    self.relay.cut_at("appends", if self.rng.bool() { Cut::Answer } else { Cut::Request });
                    eventually(|| self.relay.cuts() > cuts);
                }
            }
            Fault::RestartDatabase { crash } => {
                if crash {
                    self.primary.crash()
                } else {
                    self.primary.stop()
                }
                self.primary.start();
            }
            Fault::FailOver => {
                self.primary.crash();
                self.promote_standby();
            }
        }
    }

    fn promote_standby(&mut self) {
        self.standby.promote();
        self.failed_over = true;
    }

    /// Lets `pairs` of players play for as long as `story` takes.
    fn play(&mut self, pairs: usize, story: impl FnOnce(&mut Rig, &Notices)) -> Vec<Diary> {
        let doors = Mutex::new(self.servers.iter().map(|server| server.address("tcp")).collect());
        let notices = &Notices { doors, last_orders: AtomicBool::new(false), closed: AtomicBool::new(false) };
        let invitations: Vec<_> = (0..pairs).map(|_| Mutex::new(None)).collect();
        let players = (0..2 * pairs).map(|number| Player {
            token: self.servers[number % 3].player(&format!("p{number}")).token,
            is_host: number % 2 == 0,
            invitation: &invitations[number / 2],
            notices,
            rng: self.rng.fork(),
            diary: Diary::default(),
        });
        let players: Vec<_> = players.collect();
        scope(|scope| {
            let playing: Vec<_> = players.into_iter().map(|player| scope.spawn(|| player.play())).collect();
            let told = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| story(self, notices)));
            notices.closed.store(true, Ordering::Relaxed);
            told.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            playing.into_iter().map(|player| player.join().unwrap()).collect()
        })
    }
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |text| text.parse().expect(name))
}

fn kinds(diaries: &[Diary], journals: &Journals) -> BTreeSet<Breach> {
    check(diaries, journals).into_iter().map(|(breach, ..)| breach).collect()
}

#[test]
fn no_move_is_lost_or_doubled_and_all_are_told_one_history() {
    use Fault::*;
    let (seed, rounds, began) = (setting("FAULT_SEED"), setting("FAULT_ROUNDS"), Instant::now());
    let mut rig = Rig::new(seed);
    let mut faults = Vec::new();
    for _ in 0..rounds {
        let restart = RestartDatabase { crash: rig.rng.u8(..4) > 0 };
        faults.extend([Kill, Kill, Drain, Freeze { long: true }, Freeze { long: false }, CutCommits, restart]);
    }
    rig.rng.shuffle(&mut faults);
    faults.extend([FailOver, Kill]);

    season_of_bots(&mut rig.servers[0].player("organiser"), BOTS_IN_SEASON);
    let diaries = rig.play(24, |rig, notices| {
        for &fault in &faults {
            rig.let_play_go_on(300);
            rig.inflict(fault, notices);
        }
        while rig.count("journals WHERE status = 'over'") < 200 {
            rig.let_play_go_on(300);
        }
        notices.last_orders.store(true, Ordering::Relaxed);
        eventually(|| rig.count("journals WHERE status = 'playing'") == 0);
    });

    let mut journals = read_journals(&rig.url());
    assert_eq!(check(&diaries, &journals), BTreeSet::new(), "with FAULT_SEED={seed}");
    let fixtures = journals.values().filter(|journal| journal.bots.iter().all(|bot| *bot)).count();
    assert_eq!(fixtures, BOTS_IN_SEASON * (BOTS_IN_SEASON - 1));
    assert_eq!(psql(&rig.url(), "SELECT sum(won + drawn + lost) = (SELECT count(*) FROM results) FROM tallies"), "t");
    report(&diaries, &journals, faults.len(), rig.relay.cuts(), began.elapsed());

    // A move that is stored twice, and a result that counts twice, cannot be brought about from outside.
    let journal = journals.values_mut().find(|journal| journal.ended && !journal.bots.contains(&true)).unwrap();
    let repeated = journal.moves.iter().rfind(|made| !made.timeout).unwrap().clone();
    journal.moves.push(repeated);
    journal.results += 1;
    assert_eq!(kinds(&diaries, &journals), [Breach::Doubled, Breach::Miscounted].into());
}

/// A real fault, and an operator's likeliest: the standby that takes over was not synchronous.
#[test]
fn the_checker_catches_a_failover_to_a_standby_that_had_fallen_behind() {
    let mut rig = Rig::new(setting("FAULT_SEED"));
    let diaries = rig.play(6, |rig, _| {
        rig.let_play_go_on(50);
        rig.primary.configure("synchronous_standby_names = ''");
        rig.standby.stop();
        rig.let_play_go_on(100);
        rig.primary.crash();
        rig.standby.start();
        rig.promote_standby();
    });
    let found = kinds(&diaries, &read_journals(&rig.url()));
    assert!(found.contains(&Breach::Lost) && found.contains(&Breach::Diverged), "{found:?}");
}

fn report(diaries: &[Diary], journals: &Journals, faults: usize, cuts: usize, time: Duration) {
    let answers = |wanted| diaries.iter().flat_map(|it| &it.sent).filter(|it| it.answer.as_deref() == wanted).count();
    let moves = || journals.values().flat_map(|journal| &journal.moves);
    println!("{} s, {faults} faults, {cuts} connections cut in mid-commit", time.as_secs());
    println!(
        "{} games, {} moves, {} by the clock",
        journals.len(),
        moves().count(),
        moves().filter(|it| it.timeout).count()
    );
    let [ok, unavailable, stale, none] = [Some("ok"), Some("unavailable"), Some("stale"), None].map(answers);
    println!("answers: {ok} ok, {unavailable} unavailable, {stale} stale, {none} none");
    let (states, connections): (Vec<_>, Vec<_>) = diaries.iter().map(|it| (it.told.len(), it.connections)).collect();
    println!("{} states checked, on {} connections", states.iter().sum::<usize>(), connections.iter().sum::<usize>());
}
