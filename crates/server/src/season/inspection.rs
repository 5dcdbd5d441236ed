//! Ends the tables that their season has no more use for, and finds out how they have ended.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::future::join_all;
use protocol::Code;

use super::progress::Expiries;
use super::state::{Fixture, SeasonState};
use crate::refusals::Failure;
use crate::runtime::Runtime;
use crate::table::{Action, Command, FixtureReport, Table};

/// The reports of the season's open tables that have ended by now.
pub(super) async fn inspect_tables(
    tables: &Arc<Runtime<Table>>,
    season: &SeasonState,
    expiries: &Expiries,
) -> HashMap<Code, FixtureReport> {
    let mut inspections = Vec::new();
    for (_, fixture, table) in season.open_tables() {
        let commands = commands_for(season, fixture, expiries);
        inspections.push(async move {
            let report = match inspect(tables, table, commands).await {
                // A game whose table is damaged is played again.
                Err(failure) if failure.is_permanent() => FixtureReport::Closed { came: [true; 2] },
                inspected => inspected.ok()??,
            };
            Some((table, report))
        });
    }
    join_all(inspections).await.into_iter().flatten().collect()
}

/// A table that waits is closed. A game that has begun goes on, unless a player of it has forfeited.
fn commands_for(season: &SeasonState, fixture: &Fixture, expiries: &Expiries) -> Vec<Command> {
    let sides = season.sides(fixture).into_iter();
    let leavers: Vec<_> = sides.filter(|side| expiries.forfeits(side)).filter_map(|it| it.occupant.player).collect();
    match leavers[..] {
        [] if !season.ended && !expiries.overdue => Vec::new(),
        [] => vec![Command::Close { running_too: false }],
        [leaver] => vec![Command::Close { running_too: false }, Command::Act(leaver, Action::Leave { resign: true })],
        _ => vec![Command::Close { running_too: true }],
    }
}

async fn inspect(
    tables: &Arc<Runtime<Table>>,
    table: Code,
    commands: Vec<Command>,
) -> Result<Option<FixtureReport>, Failure> {
    for command in commands {
        tables.execute(table, command).await?;
    }
    tables.with(table, |_, table| table.report()).await
}
