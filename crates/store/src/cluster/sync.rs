//! One sync with the database: what this server has to say, and then what it wants to know.

use std::collections::HashMap;

use protocol::{Code, Listing, Status};

use super::event::{ClusterEvent, Notification, Topic};
use super::node::Node;
use super::state::{NextSyncWork, QueuedMessage};
use crate::pg_client::{Connection, PostgresError};
use crate::{JournalKind, Membership, PlayerId, Time};

/// The rows of one statement, so that none comes near its time limit.
const ROWS: usize = 1000;
/// PostgreSQL refuses a notification of 8,000 bytes.
const MAX_PAYLOAD: usize = 7900;

type SyncResult = Result<(), PostgresError>;

/// For each sender, the serial number of its last message that was delivered.
pub(super) type Delivered = HashMap<i64, i64>;

pub(super) struct SyncRound<'a> {
    pub node: &'a Node,
    pub connection: &'a mut Connection,
    pub delivered: &'a mut Delivered,
}

impl SyncRound<'_> {
    /// The order is what loses nothing. A writer looks for subscribers after its commit, and a reader polls a topic
    /// after it has stored its subscription, so at least one of the two sees the other.
    pub async fn run(&mut self, pending: &mut NextSyncWork) -> SyncResult {
        let (subscriptions, rows, messages): (Vec<_>, Vec<_>, Vec<_>) = {
            let state = self.node.state.lock();
            let subscription = |topic| (topic, state.topics.get(&topic).map(|subscribed| subscribed.present));
            (
                pending.changed_topics.drain().map(subscription).collect(),
                pending.changed_rows.drain().map(|code| (code, state.rows.get(&code).cloned())).collect(),
                state.messages.iter().cloned().collect(),
            )
        };
        for subscriptions in subscriptions.chunks(ROWS) {
            self.write_subscriptions(subscriptions).await?;
        }
        for rows in rows.chunks(ROWS) {
            self.write_lobby(rows).await?;
        }
        for messages in messages.chunks(ROWS) {
            self.write_messages(messages).await?;
            pending.notifications.extend(messages.iter().map(|message| (message.topic, Notification::Post)));
        }
        send_notifications(self.connection, self.node.id, &pending.notifications).await?;

        for topics in pending.to_poll.drain().collect::<Vec<_>>().chunks(ROWS) {
            self.poll_topics(topics).await?;
        }
        for players in pending.seats.chunks(ROWS) {
            self.poll_seats(players).await?;
        }
        while pending.fetch_messages {
            pending.fetch_messages = self.fetch_messages().await?;
        }
        Ok(())
    }

    /// Each comes with whether the player is present, or with None if it has been given up.
    async fn write_subscriptions(&mut self, changes: &[(Topic, Option<bool>)]) -> SyncResult {
        let text = "WITH gone AS (DELETE FROM interests WHERE server = $1 AND topic = ANY ($2))
                    INSERT INTO interests (server, topic, present) SELECT $1, * FROM unnest($3::TEXT[], $4::BOOLEAN[])
                    ON CONFLICT (topic, server) DO UPDATE SET present = excluded.present
                    WHERE interests.present <> excluded.present";
        let gone: Vec<_> =
            changes.iter().filter(|(_, subscribed)| subscribed.is_none()).map(|(it, _)| it.to_string()).collect();
        let subscribed = changes.iter().filter_map(|&(topic, present)| Some((topic.to_string(), present?)));
        let (topics, present): (Vec<_>, Vec<_>) = subscribed.collect();
        self.connection.run(text, &[&self.node.id, &gone, &topics, &present]).await.map(drop)
    }

    async fn write_lobby(&mut self, changes: &[(Code, Option<(Time, Listing)>)]) -> SyncResult {
        let text = "WITH gone AS (DELETE FROM lobby WHERE server = $1 AND code = ANY ($2))
                    INSERT INTO lobby (server, code, started, opened, listing)
                    SELECT $1, * FROM unnest($3::TEXT[], $4::BOOLEAN[], $5::BIGINT[], $6::TEXT[])
                    ON CONFLICT (code, server) DO UPDATE SET started = excluded.started, listing = excluded.listing";
        let gone: Vec<_> = changes.iter().filter(|(_, row)| row.is_none()).map(|(code, _)| code.as_str()).collect();
        let rows = changes.iter().filter_map(|(code, row)| {
            let (opened, listing) = row.as_ref()?;
            let json = serde_json::to_string(listing).expect("a listing is plain data");
            Some((code.as_str(), listing.status != Status::Waiting, opened.0, json))
        });
        let (codes, started, opened, listings): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = rows.collect();
        self.connection.run(text, &[&self.node.id, &gone, &codes, &started, &opened, &listings]).await.map(drop)
    }

    async fn write_messages(&mut self, messages: &[QueuedMessage]) -> SyncResult {
        let text = "INSERT INTO letters (server, sender, serial, topic, body)
                    SELECT server, $1, serial, topic, body
                    FROM unnest($2::BIGINT[], $3::TEXT[], $4::TEXT[]) AS letter (serial, topic, body)
                    JOIN interests USING (topic) WHERE server <> $1 ON CONFLICT DO NOTHING";
        let (serials, topics, bodies): (Vec<_>, Vec<_>, Vec<_>) =
            messages.iter().map(|message| (message.serial, message.topic.to_string(), &message.body)).collect();
        self.connection.run(text, &[&self.node.id, &serials, &topics, &bodies]).await?;
        self.node.state.lock().messages.retain(|message| Some(&message.serial) > serials.last());
        Ok(())
    }

    /// Returns whether there may be more. A message is deleted only after its delivery.
    async fn fetch_messages(&mut self) -> Result<bool, PostgresError> {
        let fetch =
            "SELECT sender, serial, topic, body FROM letters WHERE server = $1 ORDER BY sender, serial LIMIT $2";
        let messages = self.connection.run(fetch, &[&self.node.id, &(ROWS as i64)]).await?;
        for message in &messages {
            let (last, serial) = (self.delivered.entry(message.get(0)).or_default(), message.get(1));
            if let Some(topic) = Topic::parse(message.get(2)).filter(|_| serial > *last) {
                *last = serial;
                self.node.emit(ClusterEvent::Message { topic, text: message.get(3) });
            }
        }
        if !messages.is_empty() {
            let delete = "DELETE FROM letters USING unnest($2::BIGINT[], $3::BIGINT[]) AS read (sender, serial)
                          WHERE server = $1 AND (letters.sender, letters.serial) = (read.sender, read.serial)";
            let (senders, serials): (Vec<i64>, Vec<i64>) =
                messages.iter().map(|message| (message.get::<_, i64>(0), message.get::<_, i64>(1))).collect();
            self.connection.run(delete, &[&self.node.id, &senders, &serials]).await?;
        }
        Ok(messages.len() == ROWS)
    }

    async fn poll_topics(&mut self, topics: &[Topic]) -> SyncResult {
        let text = "SELECT CASE WHEN starts_with(asked, '@')
                        THEN (SELECT count(*) FROM interests WHERE topic = asked AND present AND server <> $1)
                        ELSE coalesce((SELECT length FROM journals WHERE code = asked), 0) END
                    FROM unnest($2::TEXT[]) WITH ORDINALITY AS topics (asked, number) ORDER BY number";
        let names: Vec<_> = topics.iter().map(Topic::to_string).collect();
        for (&topic, row) in topics.iter().zip(self.connection.run(text, &[&self.node.id, &names]).await?) {
            let count = row.get::<_, i64>(0) as usize;
            match topic {
                Topic::Player(player) => self.node.emit(ClusterEvent::Presence { player, elsewhere: count > 0 }),
                Topic::Journal(code) => {
                    let has_grown = self.node.state.lock().note_length(code, count);
                    if has_grown {
                        self.node.emit(ClusterEvent::Appended { code, length: count, last: String::new() });
                    }
                }
                Topic::Everyone => {}
            }
        }
        Ok(())
    }

    /// Finds the tables that players have been seated at without this server's hearing of it. Each is reported once,
    /// so that one that cannot be opened is not tried for ever.
    async fn poll_seats(&mut self, players: &[PlayerId]) -> SyncResult {
        // As a plain join, a young database would look for every player again in each of its journals.
        let text = "SELECT player, code, length FROM members, LATERAL
                    (SELECT length FROM journals WHERE code = members.code AND kind = 'table' LIMIT 1) AS journal
                    WHERE player = ANY ($1)";
        let ids: Vec<_> = players.iter().map(|player| player.0).collect();
        let mut found: HashMap<i64, Vec<(Code, usize)>> = HashMap::new();
        for row in self.connection.run(text, &[&ids]).await? {
            let table = row.get::<_, &str>(1).parse().ok().zip(Some(row.get::<_, i64>(2) as usize));
            found.entry(row.get(0)).or_default().extend(table);
        }
        let mut missed = Vec::new();
        for &player in players {
            let (tables, mut state) = (found.remove(&player.0).unwrap_or_default(), self.node.state.lock());
            let Some(subscribed) = state.topics.get_mut(&Topic::Player(player)) else { continue };
            let known = std::mem::replace(&mut subscribed.tables, tables.iter().map(|(code, _)| *code).collect());
            let is_new = |code: &Code| !known.contains(code) && !state.topics.contains_key(&Topic::Journal(*code));
            missed.extend(tables.into_iter().filter(|(code, _)| is_new(code)));
        }
        for (code, length) in missed {
            self.node.emit(ClusterEvent::Joined { journal: Membership { code, kind: JournalKind::Table }, length });
        }
        Ok(())
    }
}

/// Sends each server the notifications of its topics, on its own channel. `NOTIFY` takes a lock on the whole database until
/// its commit, which is why it stays out of the commits that wait for the disk.
pub(super) async fn send_notifications(
    connection: &mut Connection,
    sender: i64,
    all: &[(Topic, Notification)],
) -> SyncResult {
    let text = "SELECT pg_notify('parlor_' || server, string_agg(hint, E'\\n' ORDER BY number))
                FROM unnest($2::TEXT[], $3::TEXT[], $4::INTEGER[]) WITH ORDINALITY AS hints (topic, hint, page, number)
                JOIN interests USING (topic) WHERE server <> $1 GROUP BY server, page ORDER BY server, page";
    for notifications in all.chunks(ROWS) {
        let (mut page, mut filled) = (0_i32, 0);
        let lines = notifications.iter().map(|(topic, notification)| {
            let line = serde_json::to_string(notification).expect("a notification is plain data");
            filled += line.len() + 1;
            if filled > MAX_PAYLOAD {
                (page, filled) = (page + 1, line.len() + 1);
            }
            (topic.to_string(), line, page)
        });
        let (topics, lines, pages): (Vec<_>, Vec<_>, Vec<_>) = lines.collect();
        connection.run(text, &[&sender, &topics, &lines, &pages]).await?;
    }
    Ok(())
}
