//! One exchange with the database: what this server has to say, and then what it wants to know.

use std::collections::HashMap;

use protocol::Code;

use super::agenda::{Errands, Letter};
use super::news::{Hint, News, Topic};
use super::{Member, lobby};
use crate::postgres::{Connection, Failure};
use crate::{JournalKind, Membership, PlayerId};

/// The rows of one statement, so that none comes near its time limit.
const ROWS: usize = 1000;
/// PostgreSQL refuses a notification of 8,000 bytes.
const NOTIFICATION: usize = 7900;

type Done = Result<(), Failure>;

/// For each sender, the serial number of its last letter that was delivered.
pub(super) type Delivered = HashMap<i64, i64>;

pub(super) struct Exchange<'a> {
    pub member: &'a Member,
    pub connection: &'a mut Connection,
    pub delivered: &'a mut Delivered,
}

impl Exchange<'_> {
    /// The order is what loses nothing. A writer looks for interested servers after its commit, and a reader looks at a
    /// topic after it has stored its interest, so at least one of the two sees the other.
    pub async fn run(&mut self, errands: &mut Errands) -> Done {
        let (interests, rows, letters): (Vec<_>, Vec<_>, Vec<_>) = {
            let agenda = self.member.agenda.lock();
            let interest = |topic| (topic, agenda.interests.get(&topic).map(|held| held.present));
            (
                errands.changed_interests.drain().map(interest).collect(),
                errands.changed_rows.drain().map(|code| (code, agenda.rows.get(&code).cloned())).collect(),
                agenda.letters.iter().cloned().collect(),
            )
        };
        for interests in interests.chunks(ROWS) {
            self.write_interests(interests).await?;
        }
        for rows in rows.chunks(ROWS) {
            lobby::write(self.connection, self.member.id, rows).await?;
        }
        for letters in letters.chunks(ROWS) {
            self.write_letters(letters).await?;
            errands.hints.extend(letters.iter().map(|letter| (letter.topic, Hint::Post)));
        }
        send_hints(self.connection, self.member.id, &errands.hints).await?;

        for topics in errands.looks.drain().collect::<Vec<_>>().chunks(ROWS) {
            self.look_at(topics).await?;
        }
        for players in errands.seats.chunks(ROWS) {
            self.look_for_tables(players).await?;
        }
        while errands.fetch_letters {
            errands.fetch_letters = self.fetch_letters().await?;
        }
        Ok(())
    }

    /// Each comes with whether the player is present, or with None if it has been given up.
    async fn write_interests(&mut self, changes: &[(Topic, Option<bool>)]) -> Done {
        let text = "WITH gone AS (DELETE FROM interests WHERE server = $1 AND topic = ANY ($2))
                    INSERT INTO interests (server, topic, present) SELECT $1, * FROM unnest($3::TEXT[], $4::BOOLEAN[])
                    ON CONFLICT (topic, server) DO UPDATE SET present = excluded.present
                    WHERE interests.present <> excluded.present";
        let gone: Vec<_> = changes.iter().filter(|(_, held)| held.is_none()).map(|(it, _)| it.to_string()).collect();
        let held = changes.iter().filter_map(|&(topic, present)| Some((topic.to_string(), present?)));
        let (topics, present): (Vec<_>, Vec<_>) = held.collect();
        self.connection.run(text, &[&self.member.id, &gone, &topics, &present]).await.map(drop)
    }

    async fn write_letters(&mut self, letters: &[Letter]) -> Done {
        let text = "INSERT INTO letters (server, sender, serial, topic, body)
                    SELECT server, $1, serial, topic, body
                    FROM unnest($2::BIGINT[], $3::TEXT[], $4::TEXT[]) AS letter (serial, topic, body)
                    JOIN interests USING (topic) WHERE server <> $1 ON CONFLICT DO NOTHING";
        let (serials, topics, bodies): (Vec<_>, Vec<_>, Vec<_>) =
            letters.iter().map(|letter| (letter.serial, letter.topic.to_string(), &letter.body)).collect();
        self.connection.run(text, &[&self.member.id, &serials, &topics, &bodies]).await?;
        self.member.agenda.lock().letters.retain(|letter| Some(&letter.serial) > serials.last());
        Ok(())
    }

    /// Returns whether there may be more. A letter is deleted only after its delivery.
    async fn fetch_letters(&mut self) -> Result<bool, Failure> {
        let fetch =
            "SELECT sender, serial, topic, body FROM letters WHERE server = $1 ORDER BY sender, serial LIMIT $2";
        let letters = self.connection.run(fetch, &[&self.member.id, &(ROWS as i64)]).await?;
        for letter in &letters {
            let (last, serial) = (self.delivered.entry(letter.get(0)).or_default(), letter.get(1));
            if let Some(topic) = Topic::parse(letter.get(2)).filter(|_| serial > *last) {
                *last = serial;
                self.member.tell(News::Message { topic, text: letter.get(3) });
            }
        }
        if !letters.is_empty() {
            let delete = "DELETE FROM letters USING unnest($2::BIGINT[], $3::BIGINT[]) AS read (sender, serial)
                          WHERE server = $1 AND (letters.sender, letters.serial) = (read.sender, read.serial)";
            let (senders, serials): (Vec<i64>, Vec<i64>) =
                letters.iter().map(|letter| (letter.get::<_, i64>(0), letter.get::<_, i64>(1))).collect();
            self.connection.run(delete, &[&self.member.id, &senders, &serials]).await?;
        }
        Ok(letters.len() == ROWS)
    }

    async fn look_at(&mut self, topics: &[Topic]) -> Done {
        let text = "SELECT CASE WHEN starts_with(asked, '@')
                        THEN (SELECT count(*) FROM interests WHERE topic = asked AND present AND server <> $1)
                        ELSE coalesce((SELECT length FROM journals WHERE code = asked), 0) END
                    FROM unnest($2::TEXT[]) WITH ORDINALITY AS topics (asked, number) ORDER BY number";
        let names: Vec<_> = topics.iter().map(Topic::to_string).collect();
        for (&topic, row) in topics.iter().zip(self.connection.run(text, &[&self.member.id, &names]).await?) {
            let count = row.get::<_, i64>(0) as usize;
            match topic {
                Topic::Player(player) => self.member.tell(News::Presence { player, elsewhere: count > 0 }),
                Topic::Journal(code) => {
                    let is_news = self.member.agenda.lock().note_length(code, count);
                    if is_news {
                        self.member.tell(News::Grew { code, length: count, last: String::new() });
                    }
                }
                Topic::Everyone => {}
            }
        }
        Ok(())
    }

    /// Finds the tables that players have been seated at without this server's hearing of it. Each is reported once,
    /// so that one that cannot be opened is not tried for ever.
    async fn look_for_tables(&mut self, players: &[PlayerId]) -> Done {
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
            let (tables, mut agenda) = (found.remove(&player.0).unwrap_or_default(), self.member.agenda.lock());
            let Some(held) = agenda.interests.get_mut(&Topic::Player(player)) else { continue };
            let known = std::mem::replace(&mut held.tables, tables.iter().map(|(code, _)| *code).collect());
            let is_new = |code: &Code| !known.contains(code) && !agenda.interests.contains_key(&Topic::Journal(*code));
            missed.extend(tables.into_iter().filter(|(code, _)| is_new(code)));
        }
        for (code, length) in missed {
            self.member.tell(News::Joined { journal: Membership { code, kind: JournalKind::Table }, length });
        }
        Ok(())
    }
}

/// Sends each server the hints for its interests, on its own channel. `NOTIFY` takes a lock on the whole database until
/// its commit, which is why it stays out of the commits that wait for the disk.
pub(super) async fn send_hints(connection: &mut Connection, sender: i64, hints: &[(Topic, Hint)]) -> Done {
    let text = "SELECT pg_notify('parlor_' || server, string_agg(hint, E'\\n' ORDER BY number))
                FROM unnest($2::TEXT[], $3::TEXT[], $4::INTEGER[]) WITH ORDINALITY AS hints (topic, hint, page, number)
                JOIN interests USING (topic) WHERE server <> $1 GROUP BY server, page ORDER BY server, page";
    for hints in hints.chunks(ROWS) {
        let (mut page, mut filled) = (0_i32, 0);
        let lines = hints.iter().map(|(topic, hint)| {
            let line = serde_json::to_string(hint).expect("a hint is plain data");
            filled += line.len() + 1;
            if filled > NOTIFICATION {
                (page, filled) = (page + 1, line.len() + 1);
            }
            (topic.to_string(), line, page)
        });
        let (topics, lines, pages): (Vec<_>, Vec<_>, Vec<_>) = lines.collect();
        connection.run(text, &[&sender, &topics, &lines, &pages]).await?;
    }
    Ok(())
}
