//! Seasons that finish: several games to a fixture, absentees, the title, and names that change.

use std::time::Duration;

use futures_util::future::join_all;
use protocol::{Code, ErrorCode, FixtureOutcome, Push, Reply, Season, Status};
use serde_json::{Value, json};
use server::{Config, Server};
use store::Store;
use tokio::time::sleep;

use crate::rig::{Disk, Fault, HOUR, MINUTE, Player};

const SECOND: Duration = Duration::from_secs(1);

/// A season of tic-tac-toe in one leg, whose teacher only organises.
struct Class {
    teacher: Player,
    code: Code,
}

impl Class {
    async fn open(server: &Server, terms: Value) -> Class {
        let teacher = Player::new(server, "teacher").await;
        let mut create = json!({"type": "create_season", "name": "Cup", "game": "ttt", "play": false, "legs": 1});
        create.as_object_mut().unwrap().extend(terms.as_object().unwrap().clone());
        let Reply::NewSeason { season: code } = teacher.ask(create).await.unwrap() else { panic!("no season") };
        Class { teacher, code }
    }

    async fn enter(&self, server: &Server, name: &str) -> Player {
        let pupil = Player::new(server, name).await;
        pupil.ask(json!({"type": "join_season", "season": self.code})).await.unwrap();
        pupil
    }

    async fn order(&self, request: &str) {
        self.teacher.ask(json!({"type": request, "season": self.code})).await.unwrap();
    }

    async fn seen_by(&self, player: &Player) -> Season {
        let answer = player.ask(json!({"type": "season", "season": self.code})).await;
        let Reply::Season(season) = answer.unwrap() else { panic!("no season") };
        *season
    }

    async fn look_after(&self, wait: Duration) -> Season {
        sleep(wait).await;
        self.seen_by(&self.teacher).await
    }
}

/// Each row's name, games won and points.
fn table(season: &Season) -> Vec<(&str, u32, u32)> {
    season.standings.iter().map(|row| (row.team.as_str(), row.scored, row.points)).collect()
}

async fn resign(player: &Player) {
    let table = player.state(|state| state.status == Status::Playing).await.table;
    player.ask(json!({"type": "leave", "table": table})).await.unwrap();
    player.state(|state| state.table == table && state.status == Status::Over).await;
}

#[tokio::test(start_paused = true)]
async fn a_fixtures_score_is_its_games_and_it_earns_points_once() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"games": 3})).await;
    let (ann, bob) = (class.enter(&server, "ann").await, class.enter(&server, "bob").await);
    class.order("start_season").await;
    for _ in 0..2 {
        resign(&bob).await;
        ann.state(|state| state.status == Status::Over).await;
    }
    let season = class.look_after(SECOND).await;
    let fixture = &season.rounds[0].matches[0];
    assert_eq!((fixture.so_far.unwrap().iter().sum::<u32>(), fixture.home_score), (2, None));

    resign(&ann).await;
    let season = class.look_after(SECOND).await;
    assert_eq!((table(&season), season.round_count), (vec![("ann", 2, 3), ("bob", 1, 0)], 1));
    assert_eq!((season.rounds[0].matches[0].earlier_tables.len(), season.winners), (2, vec!["ann".into()]));
}

#[tokio::test(start_paused = true)]
async fn a_result_is_counted_at_once_although_a_crowd_stops_following_during_a_commit() {
    let disk = Disk::new();
    let server = disk.serve_with(Duration::ZERO, Config { max_per_address: 2000, ..Config::default() });
    let crowd = join_all((0..1100).map(async |number| Player::new(&server, &format!("fan{number}")).await)).await;
    let class = Class::open(&server, json!({})).await;
    let (ann, _bob) = (class.enter(&server, "ann").await, class.enter(&server, "bob").await);
    join_all(crowd.iter().map(|fan| fan.ok(json!({"type": "season", "season": class.code, "follow": true})))).await;
    class.order("start_season").await;
    sleep(SECOND).await;

    disk.set(Fault::Slow(SECOND));
    let commit_of_the_season = async {
        sleep(SECOND / 4).await;
        class.teacher.ok(json!({"type": "set_deadline", "season": class.code, "deadline": 300})).await;
        disk.set(Fault::None);
    };
    let crowd_goes = async {
        sleep(SECOND / 2).await;
        for fan in crowd {
            fan.go();
            tokio::task::yield_now().await;
        }
    };
    tokio::join!(resign(&ann), commit_of_the_season, crowd_goes);
    assert_eq!(table(&class.look_after(3 * SECOND).await)[0], ("bob", 1, 3));
}

#[tokio::test(start_paused = true)]
async fn an_absence_counts_from_when_the_fixture_is_due_and_afresh_after_a_return() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"bots": ["random"], "walkover_after": 60, "ready_check": true})).await;
    let token = class.enter(&server, "ann").await.go();
    sleep(HOUR).await;
    class.order("start_season").await;
    assert_eq!(class.look_after(50 * SECOND).await.status, Status::Playing);

    let ann = Player::back(&server, &token).await;
    assert_eq!(class.look_after(HOUR).await.status, Status::Playing);
    ann.go();
    assert_eq!(class.look_after(59 * SECOND).await.status, Status::Playing);
    assert_eq!(table(&class.look_after(2 * SECOND).await), [("random", 1, 3), ("ann", 0, 0)]);
}

#[tokio::test(start_paused = true)]
async fn whoever_goes_in_the_middle_of_a_fixture_loses_all_of_it() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"games": 3, "walkover_after": 10})).await;
    let (ann, bob) = (class.enter(&server, "ann").await, class.enter(&server, "bob").await);
    class.order("start_season").await;
    resign(&bob).await;
    resign(&bob).await;
    bob.state(|state| state.status == Status::Playing).await;
    ann.go();
    let season = class.look_after(11 * SECOND).await;
    assert_eq!(table(&season), [("bob", 3, 3), ("ann", 0, 0)]);
    assert_eq!(season.rounds[0].matches[0].outcome, Some(FixtureOutcome::Walkover));
    bob.state(|state| state.status == Status::Over).await;
}

#[tokio::test(start_paused = true)]
async fn two_who_stay_away_both_lose_and_nobody_has_the_title() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"walkover_after": 3600})).await;
    for name in ["ann", "bob"] {
        class.enter(&server, name).await.go();
    }
    class.order("start_season").await;
    let season = class.look_after(HOUR + SECOND).await;
    assert_eq!((season.rounds[0].matches[0].outcome, season.winners), (Some(FixtureOutcome::DoubleForfeit), vec![]));
}

#[tokio::test(start_paused = true)]
async fn the_time_of_a_freeze_is_nobodys_absence() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"bots": ["random"], "walkover_after": 120})).await;
    class.enter(&server, "ann").await.go();
    class.order("start_season").await;
    tokio::time::advance(HOUR).await;
    assert_eq!(class.look_after(MINUTE).await.status, Status::Playing);
    assert_eq!(class.look_after(2 * MINUTE).await.status, Status::Over);
}

#[tokio::test(start_paused = true)]
async fn ending_a_season_closes_its_waiting_fixtures() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"bots": ["random"], "ready_check": true})).await;
    let ann = class.enter(&server, "ann").await;
    class.order("start_season").await;
    let table = ann.state(|state| state.status == Status::Waiting).await.table;
    class.order("close_season").await;
    assert_eq!(ann.ask(json!({"type": "join", "table": table})).await.unwrap_err().code, ErrorCode::TableFull);
    ann.state(|state| state.status == Status::Over).await;
    assert_eq!(class.look_after(SECOND).await.rounds[0].matches[0].table, None);
}

#[tokio::test(start_paused = true)]
async fn the_organiser_hears_at_once_that_an_entrant_has_gone() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({})).await;
    let ann = class.enter(&server, "ann").await;
    sleep(HOUR).await;
    class.teacher.messages();
    ann.go();
    sleep(SECOND).await;
    assert_eq!(class.teacher.messages(), [Push::SeasonChanged { season: class.code }]);
    assert!(!class.seen_by(&class.teacher).await.entrants[0].connected);
}

#[tokio::test(start_paused = true)]
async fn the_title_passes_over_whoever_has_withdrawn() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"legs": 2, "games": 2})).await;
    let (ann, bob) = (class.enter(&server, "ann").await, class.enter(&server, "bob").await);
    class.order("start_season").await;
    for _ in 0..3 {
        resign(&bob).await;
    }
    bob.state(|state| state.status == Status::Playing).await;
    ann.ask(json!({"type": "withdraw", "season": class.code})).await.unwrap();
    let season = class.look_after(SECOND).await;
    assert_eq!((table(&season), &season.winners[..]), (vec![("ann", 3, 4), ("bob", 1, 1)], &["bob".into()][..]));
}

#[tokio::test(start_paused = true)]
async fn a_finished_season_knows_its_players_from_those_who_have_taken_their_names() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"bots": ["random"]})).await;
    let ann = class.enter(&server, "ann").await;
    class.order("close_season").await;
    ann.ask(json!({"type": "rename", "name": "anne"})).await.unwrap();
    class.teacher.ask(json!({"type": "rename", "name": "ann"})).await.unwrap();

    let season = json!(class.seen_by(&class.teacher).await);
    assert_eq!(
        (&season["you"], &season["creator_profile"]),
        (&json!({"creator": true, "entrant": null}), &json!("ann"))
    );
    assert_eq!(json!([season["entrants"][0]["profile"], season["entrants"][1]["profile"]]), json!([null, "anne"]));
    assert_eq!(json!(class.seen_by(&ann).await.you), json!({"creator": false, "entrant": "ann"}));
}

#[tokio::test(start_paused = true)]
async fn a_season_takes_no_more_entrants_than_its_games_allow() {
    let server = Disk::new().serve();
    let class = Class::open(&server, json!({"bots": vec!["random"; 45], "games": 100})).await;
    let entry = Player::new(&server, "ann").await.ask(json!({"type": "join_season", "season": class.code})).await;
    assert_eq!(entry.unwrap_err().code, ErrorCode::Limit);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_is_older_than_a_bot_of_that_name_enters_beside_it() {
    let disk = Disk::new();
    let (server, store) = (disk.serve(), Store::new(disk.clone()));
    let token = Player::new(&server, "veteran").await.go();
    let veteran = store.account_named("veteran").await.unwrap().unwrap();
    assert!(store.rename(veteran.id, "Strong", "strong").await.unwrap());

    let server = disk.serve();
    let class = Class::open(&server, json!({"game": "eights", "bots": ["strong", "greedy", "strong"]})).await;
    let veteran = Player::back(&server, &token).await;
    veteran.ok(json!({"type": "join_season", "season": class.code})).await;
    class.order("start_season").await;
    let entrants = class.seen_by(&veteran).await.entrants;
    let entrants: Vec<_> = entrants.iter().map(|entrant| (entrant.name.as_str(), entrant.bot)).collect();
    assert_eq!(entrants, [("strong-3", true), ("greedy", true), ("strong-2", true), ("Strong", false)]);
}
