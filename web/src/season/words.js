// A season in sentences.

/** @import { Season } from "../protocol.js" */
import { capitalize, count, duration, list } from "../lib/text.js";

/** @param {Season} season */
export function terms({ legs, games, points: [win, draw, loss], walkover_after }) {
  const meetings = `Everyone plays everyone ${legs === 1 ? "once" : "twice"}${games > 1 ? `, in ${games} games` : ""}.`;
  const walkover =
    walkover_after > 0 ? ` Whoever stays away from a fixture for ${duration(walkover_after)} loses it.` : "";
  return `${meetings} A win earns ${count(win, "point")}, a draw ${draw} and a loss ${loss}.${walkover}`;
}

/** @param {Season} season which is over */
export function ending({ round_count, standings, winners }) {
  if (round_count === 0) return "Cancelled";
  const decided = standings.reduce((sum, { played }) => sum + played, 0) / 2;
  const early = decided < round_count * Math.floor(standings.length / 2) && "ended early";
  const title = winners.length > 0 && `${winners.length > 1 ? "title shared" : "won"} by ${list(winners)}`;
  return capitalize([early, title].filter(Boolean).join(", ") || "over, with no winner");
}

/**
 * The CSV holds no points, so the command has to name them.
 * @param {Season} season
 */
export const leagueCommand = ({ season, points }) => `parlor league standings season-${season}.csv --points ${points}`;
