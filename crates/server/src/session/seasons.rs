//! A connection's requests about seasons.

use games::{CLOCK, GameKind, MATCH_TO};
use protocol::{Answer, Code, CreateSeason, ErrorCode, Refusal, Reply, SeasonListing, SmolStr, limits};
use store::JournalKind;

use super::connection::Connection;
use super::identity::Identity;
use crate::addresses::Resource;
use crate::names::harmless_line;
use crate::refusals::unavailable;
use crate::runtime::Change;
use crate::season::{Action, Command, Event, SeasonConfig, SeasonState, check_deadline};
use crate::table::Occupant;

impl Connection {
    pub(super) async fn act_in_season(&self, code: &str, action: Action) -> Answer {
        let (player, code) = (self.player()?, self.guess_code::<SeasonState>(code)?);
        self.note_guess(self.app.seasons.execute(code, Command::Act(player, action)).await)?;
        // So that the tables which a start or a withdrawal opens or ends are there before the answer.
        self.app.seasons.run_due(code).await;
        Ok(Reply::Done {})
    }

    pub(super) async fn create_season(&self, create: CreateSeason) -> Answer {
        let me = self.me()?;
        let config = config(&me, &create)?;
        let entrants: Vec<_> = create.play.then(|| me.occupant()).into_iter().chain(numbered(&create.bots)).collect();
        if entrants.len() > limits::ENTRANTS {
            return Err(ErrorCode::Limit.because(format!("a season has {} entrants at most", limits::ENTRANTS)));
        }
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

fn config(me: &Identity, create: &CreateSeason) -> Result<SeasonConfig, Refusal> {
    let refuse = |why: String| Err(ErrorCode::BadRequest.because(why));
    let (kind, name) = (GameKind::named(&create.game)?, harmless_line(&create.name));
    kind.check_table(2, &create.options)?;
    create.bots.iter().try_for_each(|bot| kind.check_bot(bot))?;
    check_deadline(create.deadline)?;
    if !(1..=limits::SEASON_NAME).contains(&name.chars().count()) {
        return refuse(format!("a season's name has 1 to {} characters", limits::SEASON_NAME));
    }
    if create.options.number(&CLOCK) == 0 {
        return refuse("a season's games need a clock, so that nobody can stall it".into());
    }
    if create.options.number(&MATCH_TO) > 0 {
        return refuse("a season's fixture is one game, not a match".into());
    }
    Ok(SeasonConfig {
        name: name.into(),
        game: create.game.clone(),
        creator: me.player(),
        creator_name: me.name(),
        options: create.options.clone(),
        ready_check: create.ready_check,
        points: create.points.unwrap_or([3, 1, 0]),
        deadline: create.deadline,
        private: create.private,
    })
}

/// A second `greedy` is `greedy-2`.
fn numbered(bots: &[SmolStr]) -> impl Iterator<Item = Occupant> {
    bots.iter().enumerate().map(|(index, bot)| match bots[..index].iter().filter(|earlier| *earlier == bot).count() {
        0 => Occupant::built_in(bot.clone()),
        earlier => Occupant::built_in(format!("{bot}-{}", earlier + 1).into()),
    })
}
