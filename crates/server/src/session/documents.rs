//! A connection's requests for large answers. One that is not cached is encoded elsewhere, from a copy of the state.

use std::cell::LazyCell;
use std::sync::Arc;

use protocol::{ErrorCode, Record, Refusal, RoundChoice, SheetFormat, Status};
use serde::Serialize;
use store::PlayerId;
use tokio::time::Instant;

use super::connection::Connection;
use crate::documents::{Document, DocumentKind, Encoding};
use crate::encoded::{Encoded, Part};
use crate::refusals::unavailable;
use crate::runtime::{Env, Replayed};
use crate::season::{Season, SeasonState};
use crate::table::TableState;

impl Connection {
    pub(super) async fn record(&self, table: &str) -> Result<Arc<Part>, Refusal> {
        self.look_up(&self.app.tables, table, |_, table| self.record_document(table)).await??.await
    }

    pub(super) async fn replay(&self, table: &str) -> Result<Encoded, Refusal> {
        let found = self.look_up(&self.app.tables, table, |_, table| {
            let frames = self.of_record(table, DocumentKind::Frames, |record| json(&record.replay()?))?;
            Ok::<_, Refusal>((self.record_document(table)?, frames))
        });
        let (record, frames) = found.await??;
        Ok(Encoded::object("{", [("record", record.await?), ("frames", frames.await?)]))
    }

    fn record_document(&self, table: &Replayed<TableState>) -> Result<Document, Refusal> {
        self.of_record(table, DocumentKind::Record, json)
    }

    fn of_record(
        &self,
        table: &Replayed<TableState>,
        kind: DocumentKind,
        encode: fn(&Record) -> Encoding,
    ) -> Result<Document, Refusal> {
        if table.status() != Status::Over {
            return Err(ErrorCode::InProgress.because("there is no record until the game is over"));
        }
        let encode = move |record: Option<Record>| encode(&record.ok_or("it has no record")?);
        Ok(self.services.documents.get(table.version(), kind, || table.record(), encode))
    }

    pub(super) async fn season(
        &self,
        code: &str,
        follow: bool,
        round: Option<RoundChoice>,
    ) -> Result<Encoded, Refusal> {
        let look = |live: &mut Season, season: &Replayed<SeasonState>| {
            let round = round.map(|choice| season.choose_round(choice)).transpose()?;
            if follow {
                let me = self.me()?;
                self.keep_watching(season.code, || live.followers.add(&me.viewer));
            }
            let left = live.deadline(season).map(|deadline| (deadline - Instant::now()).as_millis() as u64);
            let overview = season.overview(self.player().ok(), left, |player| self.services.is_online(player));
            Ok::<_, Refusal>((overview, season.former_members(), self.season_documents(season, round)))
        };
        let (mut overview, former_members, [rounds, standings, winners]) =
            self.look_up(&self.app.seasons, code, look).await??;
        self.update_profiles(&mut overview, former_members).await?;
        let fields = [("rounds", rounds.await?), ("standings", standings.await?), ("winners", winners.await?)];
        Ok(Encoded::object(overview_head(&overview), fields))
    }

    /// Its rounds, its standings and its winners.
    fn season_documents(&self, season: &Replayed<SeasonState>, round: Option<usize>) -> [Document; 3] {
        let (documents, version) = (&self.services.documents, season.version());
        let shared = LazyCell::new(|| Arc::new(SeasonState::clone(season)));
        let (copy, rounds) = (|| Arc::clone(&*shared), round.map_or(DocumentKind::AllRounds, DocumentKind::Round));
        [
            documents.get(version, rounds, copy, move |season| json(&season.describe_rounds(round))),
            documents.get(version, DocumentKind::Standings, copy, |season| json(&season.standings()?)),
            documents.get(version, DocumentKind::Winners, copy, |season| json(&season.winners()?)),
        ]
    }

    /// One query at a time, so that a large season leaves the store's other connections to other requests.
    async fn update_profiles(
        &self,
        season: &mut protocol::Season,
        former_members: Vec<(Option<usize>, PlayerId)>,
    ) -> Result<(), Refusal> {
        for (place, player) in former_members {
            let name = self.services.store.account(player).await.map_err(unavailable)?.map(|account| account.name);
            match place {
                Some(place) => season.entrants[place].profile = name,
                None => season.creator_profile = name,
            }
        }
        Ok(())
    }

    /// A `quoted` sheet is a JSON string, and any other a file.
    pub(super) async fn sheet(&self, code: &str, format: SheetFormat, quoted: bool) -> Result<Arc<Part>, Refusal> {
        let kind = if quoted { DocumentKind::QuotedSheet(format) } else { DocumentKind::Sheet(format) };
        let encode = move |season: SeasonState| -> Encoding {
            let sheet = season.export(format)?;
            if quoted { json(&sheet) } else { Ok(format.file_of(sheet).into_bytes()) }
        };
        let document = self.look_up(&self.app.seasons, code, |_, season| {
            self.services.documents.get(season.version(), kind, || SeasonState::clone(season), encode)
        });
        document.await?.await
    }
}

fn json(value: &impl Serialize) -> Encoding {
    Ok(serde_json::to_vec(value)?)
}

/// The JSON of a season up to its rounds, standings and winners, which come last and are empty in an overview.
fn overview_head(overview: &protocol::Season) -> Vec<u8> {
    let json = serde_json::to_vec(overview).expect("a season is plain data");
    json.strip_suffix(br#""rounds":[],"standings":[],"winners":[]}"#).expect("those fields come last").into()
}
