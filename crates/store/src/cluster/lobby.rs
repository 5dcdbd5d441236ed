//! The lobby of all servers. Each lists the public tables at which one of its own connections sits.

use protocol::{Listing, Lobby, Status, limits};

use super::Cluster;
use crate::postgres::{Connection, Failure};
use crate::{Result, Time};

#[derive(Clone)]
pub(super) struct LobbyRow {
    opened: Time,
    listing: Listing,
}

impl Cluster {
    pub fn list(&self, opened: Time, listing: Listing) {
        self.0.plan(|agenda| {
            agenda.errands.changed_rows.insert(listing.table);
            agenda.rows.insert(listing.table, LobbyRow { opened, listing });
        });
    }

    pub fn unlist(&self, table: protocol::Code) {
        self.0.plan(|agenda| {
            agenda.rows.remove(&table);
            agenda.errands.changed_rows.insert(table);
        });
    }

    /// Open tables come first, and the newest first among them. All that this server has listed is in it.
    pub async fn lobby(&self, offset: usize) -> Result<Lobby> {
        // Of two servers' rows for one table, the one that knows of its start is the later.
        let text = "SELECT (SELECT count(DISTINCT code) FROM lobby), ARRAY(
                        SELECT listing FROM lobby AS this WHERE NOT EXISTS (
                            SELECT FROM lobby WHERE code = this.code AND (started, server) > (this.started, this.server))
                        ORDER BY started, opened DESC, code LIMIT $1 OFFSET $2)";
        self.settle().await;
        let offset = i64::from(i32::try_from(offset).unwrap_or(i32::MAX));
        let row = self.0.pool.run(text, &[&(limits::PAGE as i64), &offset]).await?.remove(0);
        let listings = row.get::<_, Vec<&str>>(1).into_iter().filter_map(|json| serde_json::from_str(json).ok());
        Ok(Lobby { tables: listings.collect(), total: row.get::<_, i64>(0) as usize })
    }
}

pub(super) async fn write(
    connection: &mut Connection,
    server: i64,
    changes: &[(protocol::Code, Option<LobbyRow>)],
) -> std::result::Result<(), Failure> {
    if changes.is_empty() {
        return Ok(());
    }
    let text = "WITH gone AS (DELETE FROM lobby WHERE server = $1 AND code = ANY ($2))
                INSERT INTO lobby (server, code, started, opened, listing)
                SELECT $1, * FROM unnest($3::TEXT[], $4::BOOLEAN[], $5::BIGINT[], $6::TEXT[])
                ON CONFLICT (code, server) DO UPDATE SET started = excluded.started, listing = excluded.listing";
    let gone: Vec<_> = changes.iter().filter(|(_, row)| row.is_none()).map(|(code, _)| code.as_str()).collect();
    let rows = changes.iter().filter_map(|(code, row)| {
        let LobbyRow { opened, listing } = row.as_ref()?;
        let json = serde_json::to_string(listing).expect("a listing is plain data");
        Some((code.as_str(), listing.status != Status::Waiting, opened.0, json))
    });
    let (codes, started, opened, listings): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = rows.collect();
    connection.run(text, &[&server, &gone, &codes, &started, &opened, &listings]).await.map(drop)
}
