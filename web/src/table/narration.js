// A game in sentences: the last move, and the result. A game's module adds the words that are its own.

/** @import { GameUi, Scene, Seats } from "../games/game.js" */
/** @import { Move } from "../protocol.js" */
import { list } from "../lib/text.js";
import { conjugate, withSubject } from "./players.js";

/**
 * @param {GameUi} game
 * @param {Scene} scene
 * @param {Scene | null} before one move earlier, if that was seen
 * @param {Move[]} [earlier] in the same turn, to be told with it
 */
export const describeLastMove = (game, scene, before, earlier) =>
  scene.last
    ? tellMove(
        scene,
        scene.last,
        (made) => game.describeMove?.(scene, before, earlier) ?? game.summarizeMove(scene, made, earlier),
      )
    : "";

/**
 * A move that was not seen, and is known from the table's history.
 * @type {(game: GameUi, seats: Seats, made: Move, earlier?: Move[]) => string}
 */
export const describePastMove = (game, seats, made, earlier) =>
  tellMove(seats, made, () => game.summarizeMove(seats, made, earlier));

/**
 * @param {Seats} seats
 * @param {Move} made
 * @param {(made: Move) => string} inOwnWords the game's, for anything but a resignation
 */
function tellMove(seats, made, inOwnWords) {
  const { seat, move, timeout, claimed, stand_in } = made;
  if (move !== "resign") return (timeout ? "Out of time: " : stand_in ? "Bot standing in: " : "") + inOwnWords(made);
  const forfeits = `and ${conjugate(seats, seat, "forfeit")} the ${seats.scores ? "match" : "game"}.`;
  if (timeout) return `${withSubject(seats, seat, "run")} out of time three times in a row, ${forfeits}`;
  if (claimed) return `${withSubject(seats, seat, "stay")} away too long, ${forfeits}`;
  const loses = seats.scores ? `, and ${conjugate(seats, seat, "lose")} the match` : "";
  return `${withSubject(seats, seat, "resign")}${loses}.`;
}

/**
 * "You win", "ann wins the match" or "You and ann share the win".
 * @param {Scene} scene
 * @param {number[]} winners one or more
 * @param {string} [prize]
 */
export function describeWin(scene, winners, prize) {
  if (winners.length === 1) return withSubject(scene, winners[0], "win") + (prize ? ` ${prize}` : "");
  const others = winners.filter((seat) => seat !== scene.you).map((seat) => scene.players[seat].name);
  return `${list(others.length < winners.length ? ["You", ...others] : others)} share ${prize ?? "the win"}`;
}

/**
 * @param {GameUi} game
 * @param {Scene} scene of a finished game
 * @returns {[string, string]} who won, and why; no reason where the last move is reason enough
 */
export function describeResult(game, scene) {
  const { winners = [], reason } = scene.result ?? {};
  if (reason === "closed") return ["The table is closed", "There is no result."];
  const why = reason === "forfeit" ? "" : game.describeEnding(scene);
  return [winners.length > 0 ? describeWin(scene, winners) : "A draw", why];
}
