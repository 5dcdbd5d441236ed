// The moves of one game in words: in full where they were seen, and otherwise from the table's history.

/** @import { GameUi, Scene, Seats } from "../games/game.js" */
/** @import { Move } from "../protocol.js" */
import { describeLastMove, describePastMove } from "./narration.js";

const MAX_LINES = 1000;

export class MoveLog {
  /** @type {{ seq: number, text: string }[]} the oldest first */
  lines = [];

  #game;

  /** @param {GameUi} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * Adds the move that led to a scene, and returns its words.
   * @param {number} seq
   * @param {Scene} scene
   * @param {Scene | null} before one move earlier, if that was seen
   */
  addSeen(seq, scene, before) {
    const text = describeLastMove(this.#game, scene, before);
    if (text) this.#merge([{ seq, text }]);
    return text;
  }

  /**
   * @param {Seats} seats
   * @param {Move[]} moves all from the first
   */
  addHistory(seats, moves) {
    this.#merge(moves.map((made, index) => ({ seq: index + 1, text: describePastMove(this.#game, seats, made) })));
  }

  /** @param {MoveLog["lines"]} added a line that is there already stays as it is */
  #merge(added) {
    const bySeq = new Map([...added, ...this.lines].map((line) => [line.seq, line]));
    this.lines = [...bySeq.values()].sort((a, b) => a.seq - b.seq).slice(-MAX_LINES);
  }
}
