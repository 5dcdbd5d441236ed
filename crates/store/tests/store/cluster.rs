//! What one server hears of another.

use std::time::Duration;

use protocol::Code;
use store::{Cluster, Heading, News, Store, Time, Topic};
use testbed::{Cut, fresh_database, psql};
use tokio::sync::mpsc;

use crate::postgres::behind_a_relay;
use crate::support::{append, heading, open, postgres, register, stored};

struct Ear {
    cluster: Cluster,
    news: mpsc::UnboundedReceiver<News>,
    heard: Vec<News>,
}

impl Ear {
    fn on(store: &Store) -> Ear {
        let (cluster, (sender, news)) = (store.cluster().unwrap(), mpsc::unbounded_channel());
        cluster.listen(move |news| drop(sender.send(news)));
        Ear { cluster, news, heard: Vec::new() }
    }

    async fn until(&mut self, wanted: impl Fn(&News) -> bool) {
        loop {
            let news = tokio::time::timeout(Duration::from_secs(60), self.news.recv()).await;
            self.heard.push(news.ok().flatten().unwrap_or_else(|| panic!("nothing came after {:?}", self.heard)));
            if self.heard.last().is_some_and(&wanted) {
                return;
            }
        }
    }

    async fn until_length(&mut self, journal: Code, wanted: usize) {
        self.until(|news| matches!(news, News::Grew { code, length, .. } if (*code, *length) == (journal, wanted)))
            .await;
    }
}

#[tokio::test]
async fn a_server_hears_only_about_what_it_follows_and_only_the_unfollowed_is_due() {
    let url = fresh_database();
    let (east, west) = (postgres(&url).await, postgres(&url).await);
    let due = Heading { due: Some(Time(0)), ..heading() };
    let (followed, other, mut ear) = (open(&east, due.clone()).await, open(&east, due).await, Ear::on(&west));
    let _interest = ear.cluster.follow(Topic::Journal(followed));
    ear.until_length(followed, 1).await;
    for position in 1..=20 {
        stored(&east, append(other, position, "move\n")).await;
        stored(&east, append(followed, position, "move\n")).await;
    }
    ear.until_length(followed, 21).await;
    assert!(ear.heard.iter().all(|news| !matches!(news, News::Grew { code, .. } if *code == other)));
    assert!(ear.heard.iter().any(|news| matches!(news, News::Grew { last, .. } if last == "move\n")));
    assert_eq!(east.due(Time(0), None).await.unwrap().iter().map(|(it, _)| it.code).collect::<Vec<_>>(), [other]);
}

#[tokio::test]
async fn what_no_hint_announces_is_found_by_looking() {
    let url = fresh_database();
    let store = postgres(&url).await;
    let (ann, followed, unknown) =
        (register(&store, "ann").await, open(&store, heading()).await, open(&store, heading()).await);
    let mut ear = Ear::on(&store);
    let _interests = [Topic::Journal(followed), Topic::Player(ann)].map(|topic| ear.cluster.follow(topic));
    ear.cluster.set_present(ann, true);
    ear.until_length(followed, 1).await;
    psql(&url, &format!("UPDATE journals SET length = 2 WHERE code = '{followed}'"));
    ear.until_length(followed, 2).await;
    psql(&url, &format!("INSERT INTO members VALUES ({}, '{unknown}')", ann.0));
    ear.until(|news| matches!(news, News::Joined { journal, .. } if journal.code == unknown)).await;
}

#[tokio::test]
async fn letters_come_once_and_in_order_whoever_loses_the_connection() {
    let (url, topic) = (fresh_database(), Topic::Journal(Code::random()));
    let ((east, sending), (west, receiving)) = (behind_a_relay(&url).await, behind_a_relay(&url).await);
    let (sender, mut ear) = (east.cluster().unwrap(), Ear::on(&west));
    let _interest = ear.cluster.follow(topic);
    assert!(ear.cluster.settle().await);
    receiving.cut_at("DELETE FROM letters", Cut::Request);
    sending.cut_at("letter 2", Cut::Answer);
    sending.cut_at("letter 3", Cut::Request);
    let texts: Vec<_> = (1..=4).map(|number| format!("letter {number}")).collect();
    for text in &texts {
        sender.post(topic, text.clone());
        ear.until(|news| matches!(news, News::Message { text: heard, .. } if heard == text)).await;
    }
    assert_eq!(ear.heard.iter().filter(|news| matches!(news, News::Message { .. })).count(), texts.len());
    assert_eq!((sending.cuts(), receiving.cuts()), (2, 1));
}
