// Crazy Eights: its text, and its entry point.

/** @import { GameUi, Scene, Seats } from "../game.js" */
/** @import { Move } from "../../protocol.js" */
import { count, list } from "../../lib/text.js";
import { withSubject, conjugate } from "../../table/players.js";
import { eightsBoard } from "./board.js";
import { SUITS, cardName, face, suitOf } from "./cards.js";

/**
 * @typedef {object} EightsView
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

/** @type {GameUi<EightsView>} */
export const eights = {
  tagline: "Match the suit or the rank. Eights are wild. For two to four.",
  keys: [
    ["← →", "choose a card"],
    ["Enter", "play it"],
    ["D", "draw"],
    ["P", "pass"],
    ["S H D C", "name a suit for an eight"],
  ],
  emblem: () => ["8S", "8H"].map(face),
  board: eightsBoard,

  predictView({ view, you }, move) {
    if (move === "draw" || move === "pass") return null;
    const [top, suit = suitOf(top)] = move.split(":");
    const counts = view.counts.map((held, seat) => (seat === you ? held - 1 : held));
    return { ...view, top, suit, counts, hand: view.hand && view.hand.filter((card) => card !== top) };
  },

  summarizeMove,

  describeMove: (scene, before) => [describeAction(scene, before), ...effects(scene)].filter(Boolean).join(" "),

  costsTurn: ({ view: { effects } }, seat) =>
    effects?.skipped === seat || effects?.took?.seat === seat || !!effects?.reversed,

  describePosition({ view, legal }) {
    const named = view.suit === suitOf(view.top) ? "" : `, with ${SUITS[view.suit].name} named`;
    const playable = view.hand?.filter((card) => legal.some((move) => move.split(":")[0] === card)) ?? [];
    const choice = playable.length > 0 ? `You can play the ${list(playable.map(cardName))}.` : "Nothing fits.";
    return `The pile shows the ${cardName(view.top)}${named}. ${choice}`;
  },

  describeEnding: ({ result }) =>
    result?.reason === "blocked" ? "Nobody could play, so the lowest penalty wins." : "",

  describeHint(move) {
    if (move === "draw" || move === "pass") return move;
    const [card, suit] = move.split(":");
    return `play the ${cardName(card)}${suit ? ` and name ${SUITS[suit].name}` : ""}`;
  },
};

/** @type {(seats: Seats, made: Move) => string} */
function summarizeMove(seats, { seat, move }) {
  if (move === "pass") return `${withSubject(seats, seat, "pass", "passes")}.`;
  if (move === "draw") return `${withSubject(seats, seat, "draw")} a card.`;
  const [card, suit] = move.split(":");
  const named = suit ? ` and ${conjugate(seats, seat, "name")} ${SUITS[suit].name}` : "";
  return `${withSubject(seats, seat, "play")} the ${cardName(card)}${named}.`;
}

/**
 * @param {Scene<EightsView>} scene
 * @param {Scene<EightsView> | null} before
 */
function describeAction(scene, before) {
  if (!scene.last) return "";
  const { seat, move } = scene.last;
  // Paying for a two is told as its effect.
  if (scene.view.effects?.took?.seat === seat) return "";
  const hand = (/** @type {Scene<EightsView>} */ { seatViews, view }) => (seatViews?.[seat] ?? view).hand ?? [];
  const drawn = move === "draw" && before && hand(scene).find((card) => !hand(before).includes(card));
  if (drawn) return `${withSubject(scene, seat, "draw")} the ${cardName(drawn)}.`;
  const warns = move !== "draw" && move !== "pass" && scene.view.counts[seat] === 1 && seat !== scene.you;
  return summarizeMove(scene, scene.last) + (warns ? " One card left!" : "");
}

/** @param {Scene<EightsView>} scene */
function effects(scene) {
  const { skipped, took, reversed, reshuffled } = scene.view.effects ?? {};
  const { debt } = scene.view;
  return [
    reversed && "Play changes direction.",
    skipped !== undefined && `${withSubject(scene, skipped, "are", "is")} skipped.`,
    took &&
      `${withSubject(scene, took.seat, "take")} ${count(took.cards, "card")} and ${conjugate(scene, took.seat, "lose")} the turn.`,
    debt &&
      scene.turn !== null &&
      `${withSubject(scene, scene.turn, "must", "must")} play a two or take ${debt} cards.`,
    reshuffled && "The pile is shuffled to make a new stock.",
  ];
}
