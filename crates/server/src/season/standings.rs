//! A season as it is shown and exported. The ranking is the `league` crate's.

use league::write::{Page, fixtures_csv};
use league::{Number, Outcome, Rules, Side, Teams};
use protocol::{
    Entrant, ErrorCode, Fixture, FixtureOutcome, Refusal, Round, RoundChoice, Season, SeasonListing, SeasonRole,
    SheetFormat, SmolStr, Standing, Status,
};
use store::PlayerId;

use super::event::FixtureResult;
use super::state::{self, SeasonState};
use crate::runtime::ApplyError;

impl SeasonState {
    pub fn listing(&self) -> SeasonListing {
        SeasonListing {
            season: self.code,
            name: self.config.name.clone(),
            game: self.config.game.clone(),
            status: self.status(),
            creator: self.config.creator_name.clone(),
            entrants: self.entrants.len(),
            mine: false,
        }
    }

    /// All but the rounds, the standings and the winners, which are cached.
    pub fn overview(
        &self,
        asker: Option<PlayerId>,
        deadline_ms: Option<u64>,
        is_connected: impl Fn(PlayerId) -> bool,
    ) -> Season {
        let SeasonListing { season, name, game, status, creator, .. } = self.listing();
        let entrants = self.entrants.iter().map(|entrant| Entrant {
            name: entrant.occupant.name.clone(),
            profile: entrant.occupant.player.map(|_| entrant.occupant.name.clone()),
            bot: entrant.occupant.bot,
            connected: entrant.occupant.player.is_none_or(&is_connected),
            withdrawn: entrant.withdrawn,
        });
        let you = asker.map(|player| SeasonRole {
            creator: player == self.config.creator,
            entrant: self.place_of(player).map(|place| self.entrants[place].occupant.name.clone()),
        });
        Season {
            season,
            name,
            game,
            status,
            creator_profile: Some(creator.clone()),
            creator,
            you,
            options: self.config.options.clone(),
            ready_check: self.config.ready_check,
            points: self.config.points,
            legs: self.config.legs,
            games: self.config.games,
            deadline: self.config.deadline,
            walkover_after: self.config.walkover_after,
            round: (status == Status::Playing).then_some(self.begun.max(1)),
            deadline_ms,
            entrants: entrants.collect(),
            round_count: self.rounds.len(),
            rounds: Vec::new(),
            standings: Vec::new(),
            winners: Vec::new(),
        }
    }

    /// The players of whom it may have an old name, since a rename reaches only the members of an unfinished season.
    /// Each has their place among the entrants, or None as the creator.
    pub fn former_members(&self) -> Vec<(Option<usize>, PlayerId)> {
        let entrants = self.entrants.iter().enumerate().filter(|(_, entrant)| self.ended || entrant.withdrawn);
        let entrants = entrants.filter_map(|(place, entrant)| Some((Some(place), entrant.occupant.player?)));
        entrants.chain(self.ended.then_some((None, self.config.creator))).collect()
    }

    /// A round's number. Before the draw any will do, and no round is sent.
    pub fn choose_round(&self, choice: RoundChoice) -> Result<usize, Refusal> {
        match (choice, self.rounds.len()) {
            (RoundChoice::Number(0), _) => Err(ErrorCode::BadRequest.because("rounds are counted from 1")),
            (RoundChoice::Current, _) | (_, 0) => Ok(self.begun.max(1)),
            (RoundChoice::Number(number), count) if number <= count => Ok(number),
            (_, count) => Err(ErrorCode::BadRequest.because(format!("the season has {count} rounds"))),
        }
    }

    /// The round with this number, or all of them.
    pub fn describe_rounds(&self, only: Option<usize>) -> Vec<Round> {
        let wanted = (1..).zip(&self.rounds).filter(|(number, _)| only.is_none_or(|only| only == *number));
        wanted.map(|(number, fixtures)| self.describe_round(number, fixtures)).collect()
    }

    pub fn standings(&self) -> Result<Vec<Standing>, league::Error> {
        Ok(self.league()?.standings(&self.rules())?.rows.into_iter().map(standing).collect())
    }

    /// Once it is over: the best of those who stayed in it, unless they neither won nor drew a fixture.
    pub fn winners(&self) -> Result<Vec<SmolStr>, league::Error> {
        let mut rows = if self.ended { self.standings()? } else { Vec::new() };
        let has_withdrawn = |name| self.entrants.iter().any(|it| it.withdrawn && it.occupant.name == name);
        rows.retain(|row| row.won + row.drawn > 0 && !has_withdrawn(row.team.clone()));
        let best = rows.first().map(|row| row.position);
        Ok(rows.into_iter().filter(|row| Some(row.position) == best).map(|row| row.team).collect())
    }

    fn describe_round(&self, round: usize, fixtures: &[state::Fixture]) -> Round {
        let describe = |fixture: &state::Fixture| {
            let [home, away] = self.sides(fixture).map(|side| side.occupant.name.clone());
            let [home_score, away_score] = fixture.score.map(|won| fixture.result.and(Some(won)));
            let earlier_tables = fixture.earlier_tables.clone();
            let so_far = (fixture.result.is_none() && !earlier_tables.is_empty()).then_some(fixture.score);
            let outcome = fixture.result.map(|result| match result {
                FixtureResult::HomeWon | FixtureResult::AwayWon | FixtureResult::Drawn => FixtureOutcome::Played,
                FixtureResult::HomeWalkover | FixtureResult::AwayWalkover => FixtureOutcome::Walkover,
                FixtureResult::DoubleForfeit => FixtureOutcome::DoubleForfeit,
            });
            Fixture { home, away, table: fixture.table, earlier_tables, so_far, home_score, away_score, outcome }
        };
        let mut resting = vec![true; self.entrants.len()];
        fixtures.iter().flat_map(|fixture| fixture.entrants).for_each(|entrant| resting[entrant] = false);
        let bye = self.names().zip(resting).find(|(_, resting)| *resting).map(|(name, _)| name.clone());
        Round { round, matches: fixtures.iter().map(describe).collect(), bye }
    }

    pub fn export(&self, format: SheetFormat) -> Result<String, ApplyError> {
        let (season, rules, mut sheet) = (self.league()?, self.rules(), Vec::new());
        match format {
            SheetFormat::Csv => fixtures_csv(&mut sheet, &season, &rules)?,
            SheetFormat::Html => Page::new(&self.config.name, &season, &rules)?.write(&mut sheet, None)?,
        }
        Ok(String::from_utf8(sheet)?)
    }

    fn league(&self) -> Result<league::Season, league::Error> {
        let mut season = league::Season::new(Teams::new(self.names())?);
        for (round, fixtures) in (1..).zip(&self.rounds) {
            for fixture in &**fixtures {
                let [home, away] = self.sides(fixture).map(|side| &side.occupant.name);
                season.add(Some(round), home, away, outcome(fixture))?;
            }
        }
        Ok(season)
    }

    fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        [rules.points.win, rules.points.draw, rules.points.loss] = self.config.points.map(|it| i32::from(it).into());
        rules.walkover = [self.config.games as i32, 0].map(Number::from);
        rules
    }
}

/// A walkover carries its score, so that the exported sheet gives the same table under the league tool's own rules.
fn outcome(fixture: &state::Fixture) -> Outcome {
    let score = fixture.score.map(|won| Number::from(won as i32));
    match fixture.result {
        None => Outcome::Unplayed,
        Some(FixtureResult::HomeWon | FixtureResult::AwayWon | FixtureResult::Drawn) => Outcome::Played(score),
        Some(FixtureResult::HomeWalkover) => Outcome::Walkover { winner: Side::Home, score: Some(score) },
        Some(FixtureResult::AwayWalkover) => Outcome::Walkover { winner: Side::Away, score: Some(score) },
        Some(FixtureResult::DoubleForfeit) => Outcome::DoubleForfeit,
    }
}

fn standing(row: league::Row) -> Standing {
    let whole = |number: Number| number.whole().and_then(|whole| whole.try_into().ok()).unwrap_or(0);
    Standing {
        position: row.position as usize,
        team: row.team.into(),
        played: row.played,
        won: row.won,
        drawn: row.drawn,
        lost: row.lost,
        scored: whole(row.scored),
        against: whole(row.conceded),
        points: whole(row.points),
    }
}
