// The names of moves. A play begins with its card, and ends with the suit to follow.

import { suitOf } from "./cards.js";

/**
 * Null for `draw` and `pass`.
 * @param {string} move
 */
export function readPlay(move) {
  if (move === "draw" || move === "pass") return null;
  const [card, word] = move.split(":");
  const [suit, calls, continues] = [suitOf(move), word === "call", word === "more"];
  return { card, suit, calls, continues, namesSuit: word === suit || suit !== suitOf(card) };
}

/** @param {string[]} legal */
export const playsOf = (legal) => legal.flatMap((move) => readPlay(move) ?? []);

/**
 * @param {string} card
 * @param {string | null} named the suit, with a wild card
 * @param {boolean} calls
 */
export function playName(card, named, calls) {
  if (calls) return `${card}:call:${named ?? suitOf(card)}`;
  return named ? `${card}:${named}` : card;
}

export const continuingName = (/** @type {string} */ card) => `${card}:more:${suitOf(card)}`;
