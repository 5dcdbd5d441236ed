// Crazy Eights: its words, and the way to its board.

/** @import { Game, Scene } from "../game.js" */
import { count, list } from "../../lib/words.js";
import { actor, does } from "../../table/players.js";
import { eightsBoard } from "./board.js";
import { SUITS, cardName, face, suitOf } from "./cards.js";

/**
 * @typedef {object} View
 * @property {string[] | null} hand
 * @property {string} top
 * @property {string} suit to follow
 * @property {number} stock
 * @property {number[]} counts
 * @property {number} [debt]
 * @property {boolean} [reversed]
 * @property {number} [draws_left]
 * @property {{ skipped?: number, took?: { seat: number, cards: number }, reversed?: boolean, reshuffled?: boolean }} [effects]
 * @property {number[]} [penalties]
 */

/** @type {Game<View>} */
export const eights = {
  blurb: "Match the suit or the rank. Eights are wild. For two to four.",
  keys: [
    ["← →", "choose a card"],
    ["Enter", "play it"],
    ["D", "draw"],
    ["P", "pass"],
    ["S H D C", "name a suit for an eight"],
  ],
  emblem: () => ["8S", "8H"].map(face),
  board: eightsBoard,

  foresee({ view, you }, move) {
    if (move === "draw" || move === "pass") return null;
    const [top, suit = suitOf(top)] = move.split(":");
    const counts = view.counts.map((held, seat) => (seat === you ? held - 1 : held));
    return { ...view, top, suit, counts, hand: view.hand && view.hand.filter((card) => card !== top) };
  },

  narrate: (scene, before) => [deed(scene, before), ...effects(scene)].filter(Boolean).join(" "),

  befalls: ({ view: { effects } }, seat) =>
    effects?.skipped === seat || effects?.took?.seat === seat || !!effects?.reversed,

  position({ view, legal }) {
    const named = view.suit === suitOf(view.top) ? "" : `, with ${SUITS[view.suit].name} named`;
    const playable = view.hand?.filter((card) => legal.some((move) => move.split(":")[0] === card)) ?? [];
    const choice = playable.length > 0 ? `You can play the ${list(playable.map(cardName))}.` : "Nothing fits.";
    return `The pile shows the ${cardName(view.top)}${named}. ${choice}`;
  },

  ending: ({ result }) => (result?.reason === "blocked" ? "Nobody could play, so the lowest penalty wins." : ""),

  advice(move) {
    if (move === "draw" || move === "pass") return move;
    const [card, suit] = move.split(":");
    return `play the ${cardName(card)}${suit ? ` and name ${SUITS[suit].name}` : ""}`;
  },
};

/**
 * @param {Scene<View>} scene
 * @param {Scene<View> | null} before
 */
function deed(scene, before) {
  if (!scene.last) return "";
  const { seat, move } = scene.last;
  // Paying for a two is told as its effect.
  if (scene.view.effects?.took?.seat === seat) return "";
  if (move === "pass") return `${actor(scene, seat, "pass", "passes")}.`;
  if (move === "draw") {
    const hand = (/** @type {Scene<View>} */ { open, view }) => (open?.[seat] ?? view).hand ?? [];
    const drawn = before && hand(scene).find((card) => !hand(before).includes(card));
    return `${actor(scene, seat, "draw")} ${drawn ? `the ${cardName(drawn)}` : "a card"}.`;
  }
  const [card, suit] = move.split(":");
  const named = suit ? ` and ${does(scene, seat, "name")} ${SUITS[suit].name}` : "";
  const warning = scene.view.counts[seat] === 1 && seat !== scene.you ? " One card left!" : "";
  return `${actor(scene, seat, "play")} the ${cardName(card)}${named}.${warning}`;
}

/** @param {Scene<View>} scene */
function effects(scene) {
  const { skipped, took, reversed, reshuffled } = scene.view.effects ?? {};
  const { debt } = scene.view;
  return [
    reversed && "Play changes direction.",
    skipped !== undefined && `${actor(scene, skipped, "are", "is")} skipped.`,
    took &&
      `${actor(scene, took.seat, "take")} ${count(took.cards, "card")} and ${does(scene, took.seat, "lose")} the turn.`,
    debt && scene.turn !== null && `${actor(scene, scene.turn, "must", "must")} play a two or take ${debt} cards.`,
    reshuffled && "The pile is shuffled to make a new stock.",
  ];
}
