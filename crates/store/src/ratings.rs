//! The arithmetic of ratings: Weng-Lin, which handles any number of players.

use protocol::Verdict;
use serde::Serialize;
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use crate::PlayerId;
use crate::streaks::Streaks;

/// With fewer rated games than this, a rating is provisional.
const SETTLED: u32 = 10;

/// How one player has done at one game.
#[derive(Clone, Serialize)]
pub(crate) struct PlayerStats {
    /// The skill, and how uncertain that is.
    pub mu: f64,
    pub sigma: f64,
    pub rated: u32,
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    pub beaten: Streaks,
}

impl PlayerStats {
    pub fn newcomer() -> PlayerStats {
        let WengLinRating { rating: mu, uncertainty: sigma } = WengLinRating::new();
        PlayerStats { mu, sigma, rated: 0, won: 0, drawn: 0, lost: 0, beaten: Streaks::default() }
    }

    /// The skill on a scale that players know from chess: a newcomer has 1500.
    pub fn rating(&self) -> i32 {
        (1500.0 + 40.0 * (self.mu - WengLinRating::new().rating)).round() as i32
    }

    pub fn is_provisional(&self) -> bool {
        self.rated < SETTLED
    }

    pub fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Won => self.won += 1,
            Verdict::Drawn => self.drawn += 1,
            Verdict::Lost => self.lost += 1,
            Verdict::Void => {}
        }
    }
}

/// Moves each skill by one game, in which the losers share the place behind the others.
pub(crate) fn rate(all: &mut [PlayerStats], results: &[(PlayerId, Verdict)]) {
    let weight = weigh(all, results);
    let teams: Vec<_> =
        all.iter().map(|stats| [WengLinRating { rating: stats.mu, uncertainty: stats.sigma }]).collect();
    let place = |verdict| MultiTeamOutcome::new(if verdict == Verdict::Lost { 2 } else { 1 });
    let placed: Vec<_> = teams.iter().zip(results).map(|(team, &(_, verdict))| (&team[..], place(verdict))).collect();
    let rated = weng_lin_multi_team(&placed, &WengLinConfig::new());
    for ((stats, team), (_, verdict)) in all.iter_mut().zip(rated).zip(results) {
        let gain = weight * (team[0].rating - stats.mu);
        // Sharing the last place with stronger players would count as drawing with them.
        stats.mu += if *verdict == Verdict::Lost { gain.min(0.0) } else { gain };
        stats.sigma += weight * (team[0].uncertainty - stats.sigma);
        stats.rated += 1;
    }
}

/// Brings the streaks up to date, and returns the mean weight of the wins in this game.
fn weigh(all: &mut [PlayerStats], results: &[(PlayerId, Verdict)]) -> f64 {
    let mut weights = Vec::new();
    for (stats, &(_, own)) in all.iter_mut().zip(results) {
        for &(other, theirs) in results {
            match (own == Verdict::Lost, theirs == Verdict::Lost) {
                (false, true) => weights.push(stats.beaten.add_win(other)),
                (true, false) => _ = stats.beaten.end(other),
                _ => {}
            }
        }
    }
    if weights.is_empty() { 1.0 } else { weights.iter().sum::<f64>() / weights.len() as f64 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first wins. Returns what each has gained.
    fn play(all: &mut [PlayerStats], players: &[i64]) -> Vec<f64> {
        let before: Vec<_> = all.iter().map(|stats| stats.mu).collect();
        let verdict = |player| if player == players[0] { Verdict::Won } else { Verdict::Lost };
        rate(all, &players.iter().map(|&player| (PlayerId(player), verdict(player))).collect::<Vec<_>>());
        all.iter().zip(before).map(|(stats, before)| stats.mu - before).collect()
    }

    #[test]
    fn a_loser_never_gains_and_a_winner_never_loses() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let players: Vec<_> = (0..rng.i64(2..=8)).collect();
            let mut random =
                |_| PlayerStats { mu: 50.0 * rng.f64(), sigma: 1.0 + 8.0 * rng.f64(), ..PlayerStats::newcomer() };
            let gains = play(&mut players.iter().map(&mut random).collect::<Vec<_>>(), &players);
            assert!(gains[0] >= 0.0 && gains[1..].iter().all(|gain| *gain <= 0.0), "{gains:?}");
        }
    }

    #[test]
    fn beating_the_same_accounts_earns_less_and_less_until_one_of_them_wins() {
        let (mut farmer, mut others) = (PlayerStats::newcomer(), [(); 3].map(|()| PlayerStats::newcomer()));
        let mut gains = Vec::new();
        for other in (0..3).cycle().take(120) {
            let mut pair = [farmer, others[other].clone()];
            gains.push(play(&mut pair, &[9, other as i64])[0]);
            [farmer, others[other]] = pair;
        }
        assert!(gains.iter().zip(&gains[3..]).all(|(earlier, later)| *later < 0.8 * earlier), "{gains:?}");

        let mut pair = [others[0].clone(), farmer];
        assert!(play(&mut pair, &[0, 9])[1] < -0.5);
        pair.reverse();
        assert!(play(&mut pair, &[9, 0])[0] > 0.1);
    }
}
