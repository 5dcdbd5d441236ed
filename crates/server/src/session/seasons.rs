//! A connection's requests about seasons.

use protocol::{Answer, Code, CreateSeason, ErrorCode, Refusal, Reply, SeasonListing, limits};
use store::JournalKind;

use super::connection::Connection;
use super::identity::Identity;
use crate::addresses::Resource;
use crate::refusals::unavailable;
use crate::runtime::Change;
use crate::season::{Action, Command, Event, SeasonConfig, SeasonState};
use crate::table::Occupant;

impl Connection {
    pub(super) async fn act_in_season(&self, code: &str, action: Action) -> Answer {
        let (player, code) = (self.player()?, self.guess_code::<SeasonState>(code)?);
        let is_entry = matches!(action, Action::Enter(_));
        self.note_guess(self.app.seasons.execute(code, Command::Act(player, action)).await)?;
        // So that the tables which a start or a withdrawal opens or ends are there before the answer. An entry has
        // none, and would only wait for the next entries' commit.
        if !is_entry {
            self.app.seasons.run_due(code).await;
        }
        Ok(Reply::Done {})
    }

    pub(super) async fn create_season(&self, create: CreateSeason) -> Answer {
        let me = self.me()?;
        let config = SeasonConfig::new(&create, me.player(), me.name())?;
        let bots = create.bots.iter().cloned().map(Occupant::built_in);
        let entrants: Vec<_> = create.play.then(|| me.occupant()).into_iter().chain(bots).collect();
        config.check_room_for(entrants.len())?;
        let _seating = me.viewer.presence.seating.lock().await;
        self.check_room_for_season(&me, None).await?;
        self.may_make(Resource::Season)?;
        let events =
            || (Event::Opened(Box::new(config.clone())), Change::of(entrants.iter().cloned().map(Event::Entered)));
        Ok(Reply::NewSeason { season: self.app.seasons.create(events).await? })
    }

    pub(super) async fn join_season(&self, code: &str) -> Answer {
        let me = self.me()?;
        let _seating = me.viewer.presence.seating.lock().await;
        self.check_room_for_season(&me, code.parse().ok()).await?;
        self.act_in_season(code, Action::Enter(me.occupant())).await
    }

    async fn check_room_for_season(&self, me: &Identity, season: Option<Code>) -> Result<(), Refusal> {
        let memberships = self.services.store.memberships(me.player()).await.map_err(unavailable)?;
        let others = memberships.iter().filter(|it| it.kind == JournalKind::Season && Some(it.code) != season);
        if others.count() >= limits::SEASONS {
            return Err(ErrorCode::Limit.because(format!("you are in {} unfinished seasons already", limits::SEASONS)));
        }
        Ok(())
    }

    pub(super) async fn seasons(&self) -> Answer {
        let listed = self.services.store.listed(self.player()?).await.map_err(unavailable)?;
        let read = |row: &store::ListedJournal| {
            Some(SeasonListing { mine: row.mine, ..serde_json::from_str(&row.listing).ok()? })
        };
        Ok(Reply::Seasons { seasons: listed.iter().filter_map(read).collect() })
    }
}
