// The moves of one game in words: in full where they were seen, and otherwise from the table's history.

/** @import { GameUi, Scene, Seats } from "../games/game.js" */
/** @import { Move } from "../protocol.js" */
import { describeLastMove, describePastMove } from "./narration.js";

const MAX_LINES = 1000;

/** @typedef {{ seq: number, text: string, moves: Move[] }} Line `moves` are those that it tells, up to `seq` */

export class MoveLog {
  /** @type {Line[]} the oldest first */
  lines = [];

  #game;

  /** @param {GameUi} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * Adds the move that led to a scene, and returns its words. Those of a bot's turn are held back until it is over.
   * @param {number} seq
   * @param {Scene} scene
   * @param {Scene | null} before one move earlier, if that was seen
   */
  addSeen(seq, scene, before) {
    if (!scene.last) return "";
    const earlier = this.#sameTurn(scene, this.lines.at(-1), seq, scene.last);
    const text = describeLastMove(this.#game, scene, before, earlier);
    this.#merge([{ seq, text, moves: [...earlier, scene.last] }]);
    return scene.turn === scene.last.seat && this.#isToldWithNext(scene, scene.last) ? "" : text;
  }

  /**
   * @param {Seats} seats
   * @param {Move[]} moves all from the first
   */
  addHistory(seats, moves) {
    /** @type {Line[]} */
    const lines = [];
    moves.forEach((made, index) => {
      const earlier = this.#sameTurn(seats, lines.at(-1), index + 1, made);
      lines.push({
        seq: index + 1,
        text: describePastMove(this.#game, seats, made, earlier),
        moves: [...earlier, made],
      });
    });
    this.#merge(lines);
  }

  /**
   * The moves of the line before, if `made` goes on with a bot's turn. That is told in one line.
   * @type {(seats: Seats, before: Line | undefined, seq: number, made: Move) => Move[]}
   */
  #sameTurn(seats, before, seq, { seat }) {
    const last = before?.seq === seq - 1 ? before.moves.at(-1) : undefined;
    return before && last?.seat === seat && this.#isToldWithNext(seats, last) ? before.moves : [];
  }

  /**
   * Whether a move is a bot's, and of a kind that the same turn can go on after.
   * @type {(seats: Seats, made: Move) => boolean}
   */
  #isToldWithNext({ players, you }, { seat, move }) {
    return seat !== you && !!(players[seat].bot || players[seat].stand_in) && !!this.#game.continuesTurn?.(move);
  }

  /** @param {Line[]} added a line that is there already stays as it is, unless a later one tells its move too */
  #merge(added) {
    const bySeq = new Map([...added, ...this.lines].map((line) => [line.seq, line]));
    const sorted = [...bySeq.values()].sort((a, b) => a.seq - b.seq);
    const isToldBy = (/** @type {Line} */ line, /** @type {Line | undefined} */ next) =>
      next && next.seq - next.moves.length < line.seq;
    this.lines = sorted.filter((line, index) => !isToldBy(line, sorted[index + 1])).slice(-MAX_LINES);
  }
}
