//! The runtime's failure paths. Each test runs for a table and for a season.

use std::time::Duration;

use futures_util::future::join_all;
use protocol::{Code, ErrorCode, Push, Refusal};
use serde_json::{Value, json};
use server::Server;
use tokio::time::{Instant, sleep};

use crate::rig::{Disk, Fault, MINUTE, Player, metric, players};

macro_rules! for_both_kinds {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test(start_paused = true)]
            async fn table() {
                super::$test(super::Scene::new(super::Kind::Table).await).await;
            }

            #[tokio::test(start_paused = true)]
            async fn season() {
                super::$test(super::Scene::new(super::Kind::Season).await).await;
            }
        }
    )*};
}

for_both_kinds!(
    a_change_that_is_refused_is_not_shown_and_can_be_made_later,
    a_change_that_proves_stored_after_all_is_shown,
    a_change_that_outlasts_its_request_is_shown_once_it_is_stored,
    a_journal_that_was_opened_too_slowly_or_in_doubt_is_announced,
    a_conflict_is_decided_again_on_what_the_other_wrote,
    a_panic_is_told_to_the_viewers_and_loses_nothing,
    after_three_panics_it_waits_to_be_asked_for,
    a_damaged_journal_is_set_aside_and_reported,
    a_journal_that_is_wrongly_marked_finished_is_set_aside_and_its_member_is_told,
    those_who_join_at_once_share_a_commit_and_each_has_an_answer_of_their_own,
    a_shared_commit_that_fails_fails_all_of_its_requests,
    those_who_join_one_after_another_wait_for_two_commits,
    no_request_overtakes_an_earlier_one_by_sharing_a_commit,
    the_code_of_the_other_kind_is_not_found,
);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Table,
    Season,
}

/// Ann has opened a table for three, or a season, and Bob follows it. The change to be made is that Cy joins.
struct Scene {
    kind: Kind,
    code: Code,
    disk: Disk,
    server: Server,
    ann: Player,
    bob: Player,
    cy: Player,
}

impl Kind {
    fn create(self) -> Value {
        match self {
            Kind::Table => json!({"type": "create", "game": "eights", "seats": 4}),
            Kind::Season => json!({"type": "create_season", "name": "Cup", "game": "eights"}),
        }
    }

    fn request(self, code: Code, at_table: &str, in_season: &str) -> Value {
        match self {
            Kind::Table => json!({"type": at_table, "table": code}),
            Kind::Season => json!({"type": in_season, "season": code, "follow": true}),
        }
    }
}

fn is_change(push: &Push) -> bool {
    matches!(push, Push::State(_) | Push::SeasonChanged { .. })
}

impl Scene {
    async fn new(kind: Kind) -> Scene {
        let disk = Disk::new();
        let server = disk.serve();
        let (ann, bob) = (Player::new(&server, "ann").await, Player::new(&server, "bob").await);
        let created = json!(ann.ask(kind.create()).await.unwrap());
        let code = serde_json::from_value(created.as_object().unwrap().values().next().unwrap().clone()).unwrap();
        let scene = Scene { kind, code, cy: Player::new(&server, "cy").await, disk, server, ann, bob };
        scene.members(&scene.bob).await.unwrap();
        sleep(Duration::from_secs(1)).await;
        _ = (scene.ann.messages(), scene.bob.messages());
        scene
    }

    async fn join(&self, player: &Player) -> Result<(), ErrorCode> {
        player.ask(self.kind.request(self.code, "join", "join_season")).await.map(drop).map_err(|it| it.code)
    }

    /// The names of those who have joined. The player follows from now on.
    async fn members(&self, player: &Player) -> Result<Vec<String>, Refusal> {
        let mut answer = json!(player.ask(self.kind.request(self.code, "watch", "season")).await?);
        let list = match self.kind {
            Kind::Table => json!(player.messages().pop().unwrap())["players"].take(),
            Kind::Season => answer["entrants"].take(),
        };
        Ok(list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect())
    }
}

async fn a_change_that_is_refused_is_not_shown_and_can_be_made_later(scene: Scene) {
    scene.disk.set(Fault::Refusing);
    assert_eq!(scene.join(&scene.cy).await, Err(ErrorCode::Unavailable));
    sleep(MINUTE).await;
    assert_eq!(scene.bob.messages(), []);
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann"]);

    scene.disk.set(Fault::None);
    scene.join(&scene.cy).await.unwrap();
    scene.bob.hear(is_change).await;
}

async fn a_change_that_proves_stored_after_all_is_shown(scene: Scene) {
    scene.disk.set(Fault::Unacknowledged);
    assert_eq!(scene.join(&scene.cy).await, Err(ErrorCode::Unavailable));
    scene.disk.set(Fault::None);
    scene.bob.hear(is_change).await;
    scene.join(&scene.cy).await.unwrap();
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann", "cy"]);
}

async fn a_change_that_outlasts_its_request_is_shown_once_it_is_stored(scene: Scene) {
    scene.disk.set(Fault::Slow(Duration::from_secs(20)));
    let began = Instant::now();
    assert_eq!(scene.join(&scene.cy).await, Err(ErrorCode::Unavailable));
    assert!(began.elapsed() < Duration::from_secs(5));
    scene.disk.set(Fault::None);
    scene.bob.hear(is_change).await;
    assert_eq!(began.elapsed().as_secs(), 20);
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann", "cy"]);
}

async fn a_journal_that_was_opened_too_slowly_or_in_doubt_is_announced(scene: Scene) {
    for (player, fault) in [(&scene.bob, Fault::Slow(Duration::from_secs(20))), (&scene.cy, Fault::Unacknowledged)] {
        scene.disk.set(fault);
        assert_eq!(player.ask(scene.kind.create()).await.unwrap_err().code, ErrorCode::Unavailable);
        scene.disk.set(Fault::None);
        player.hear(is_change).await;
    }
}

async fn a_conflict_is_decided_again_on_what_the_other_wrote(scene: Scene) {
    // A second server on one SQLite database tells the first nothing.
    scene.join(&Player::new(&scene.disk.serve(), "di").await).await.unwrap();
    scene.join(&scene.cy).await.unwrap();
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann", "di", "cy"]);
}

async fn a_panic_is_told_to_the_viewers_and_loses_nothing(scene: Scene) {
    scene.disk.set(Fault::Panicking(1));
    assert_eq!(scene.join(&scene.cy).await, Err(ErrorCode::Unavailable));
    for viewer in [&scene.ann, &scene.bob] {
        viewer.hear(|push| matches!(push, Push::Notice { text, .. } if text.contains("had a fault"))).await;
    }
    scene.join(&scene.cy).await.unwrap();
    scene.bob.hear(is_change).await;
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann", "cy"]);
    assert_eq!(metric(&scene.server, "panics_total"), 1);
}

async fn after_three_panics_it_waits_to_be_asked_for(scene: Scene) {
    scene.disk.set(Fault::Panicking(100));
    assert_eq!(scene.join(&scene.cy).await, Err(ErrorCode::Unavailable));
    sleep(Duration::from_secs(30)).await;
    assert_eq!(metric(&scene.server, "panics_total"), 3);
    // A request's own panic is its refusal, and no more.
    assert_eq!(scene.join(&scene.cy).await, Err(ErrorCode::Unavailable));
    scene.disk.set(Fault::None);
    scene.join(&scene.cy).await.unwrap();
}

async fn a_damaged_journal_is_set_aside_and_reported(scene: Scene) {
    scene.disk.set(Fault::Garbled(scene.code));
    let server = scene.disk.serve();
    let di = Player::new(&server, "di").await;
    assert!(scene.members(&di).await.unwrap_err().message.contains("damaged"));
    assert_eq!((scene.join(&di).await, metric(&server, "damaged_total")), (Err(ErrorCode::Unavailable), 1));
    di.ask(scene.kind.create()).await.unwrap();
}

async fn a_journal_that_is_wrongly_marked_finished_is_set_aside_and_its_member_is_told(scene: Scene) {
    scene.disk.alter("UPDATE journals SET status = 'over'").await;
    let server = scene.disk.serve();
    let ann = Player::back(&server, &scene.ann.token).await;
    ann.hear(|push| matches!(push, Push::Notice { text, .. } if text.contains("is set aside"))).await;
    assert_eq!((scene.join(&ann).await, metric(&server, "damaged_total")), (Err(ErrorCode::Unavailable), 1));
}

async fn those_who_join_at_once_share_a_commit_and_each_has_an_answer_of_their_own(scene: Scene) {
    let crowd = players(&scene.server, ["di", "ed", "flo", "gus"]).await;
    // Time enough for two commits.
    scene.disk.set(Fault::Slow(Duration::from_secs(2)));
    let answers = join_all(crowd.iter().map(|player| scene.join(player))).await;
    let refused = if scene.kind == Kind::Table { vec![ErrorCode::TableFull] } else { vec![] };
    assert_eq!(answers.into_iter().filter_map(Result::err).collect::<Vec<_>>(), refused);
    assert_eq!(scene.members(&scene.bob).await.unwrap().len(), 5 - refused.len());
}

async fn a_shared_commit_that_fails_fails_all_of_its_requests(scene: Scene) {
    let crowd = players(&scene.server, ["di", "ed", "flo"]).await;
    scene.disk.set(Fault::Slow(Duration::from_secs(2)));
    let behind_the_first = async {
        sleep(Duration::from_secs(1)).await;
        scene.disk.set(Fault::Refusing);
        join_all(crowd.iter().map(|player| scene.join(player))).await
    };
    let (first, others) = tokio::join!(scene.join(&scene.cy), behind_the_first);
    // At the table, the last would have been refused for a seat that was never taken.
    assert_eq!((first, others), (Ok(()), vec![Err(ErrorCode::Unavailable); 3]));
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann", "cy"]);
}

async fn those_who_join_one_after_another_wait_for_two_commits(scene: Scene) {
    let [di, ed] = players(&scene.server, ["di", "ed"]).await;
    scene.disk.set(Fault::Slow(Duration::from_secs(2)));
    let arrivals = [(0, &scene.cy), (100, &di), (2100, &ed)].map(async |(delay, player)| {
        sleep(Duration::from_millis(delay)).await;
        scene.join(player).await
    });
    assert_eq!(join_all(arrivals).await, [Ok(()); 3]);
}

async fn no_request_overtakes_an_earlier_one_by_sharing_a_commit(scene: Scene) {
    let di = Player::new(&scene.server, "di").await;
    scene.join(&scene.cy).await.unwrap();
    scene.disk.set(Fault::Slow(Duration::from_secs(6)));
    let cy_leaves_and_comes_back = async {
        sleep(Duration::from_secs(1)).await;
        let leave = scene.kind.request(scene.code, "leave", "withdraw");
        assert_eq!(scene.cy.refused(leave).await, ErrorCode::Unavailable);
        scene.disk.set(Fault::None);
        scene.join(&scene.cy).await.unwrap();
    };
    let ann_waits_ahead_of_cy = async {
        sleep(Duration::from_millis(500)).await;
        scene.join(&scene.ann).await
    };
    _ = tokio::join!(scene.join(&di), ann_waits_ahead_of_cy, cy_leaves_and_comes_back);
    assert_eq!(scene.members(&scene.bob).await.unwrap(), ["ann", "di", "cy"]);
}

async fn the_code_of_the_other_kind_is_not_found(scene: Scene) {
    let other = if scene.kind == Kind::Table { Kind::Season } else { Kind::Table };
    let refusal = scene.bob.ask(other.request(scene.code, "watch", "season")).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::NotFound);
}
