// The questions that can stand between choosing a card and playing it.

/** @import { Child } from "../../lib/dom.js" */
import { h } from "../../lib/dom.js";
import { capitalize } from "../../lib/text.js";
import { button } from "../../ui/widgets.js";
import { SUITS, pip, rankName } from "./cards.js";

/** @type {(kind: string, label: string, choices: Child, cancel: () => void) => Child} */
const picker = (kind, label, choices, cancel) =>
  h(
    "div.picker",
    { key: kind, class: kind, role: "group", "aria-label": label },
    choices,
    button("×", cancel, "quiet", "Keep the card"),
  );

/**
 * @param {string | undefined} hinted
 * @param {(suit: string) => void} choose
 * @param {() => void} cancel
 */
export function suitPicker(hinted, choose, cancel) {
  const choice = (/** @type {string} */ suit) =>
    h(
      "button",
      { class: suit === hinted && "hinted", onclick: () => choose(suit) },
      pip(suit),
      capitalize(SUITS[suit].name),
    );
  return picker("suit-picker", "Name a suit", Object.keys(SUITS).map(choice), cancel);
}

/**
 * @param {string} card
 * @param {(more: boolean) => void} choose
 * @param {() => void} cancel
 */
export function morePicker(card, choose, cancel) {
  const choices = [
    h("button", { onclick: () => choose(true) }, `Then another ${rankName(card)}`),
    h("button", { onclick: () => choose(false) }, "Only this one"),
  ];
  return picker("more-picker", "Play several of this rank?", choices, cancel);
}
