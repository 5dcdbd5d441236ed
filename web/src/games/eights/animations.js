// The short animations that show who played or drew what. They follow from the difference between two scenes.

/** @import { Scene } from "../game.js" */
/** @import { EightsView } from "./game.js" */
import { find } from "../../lib/dom.js";

const TIMING = { duration: 260, easing: "cubic-bezier(.2,.7,.3,1)", fill: /** @type {const} */ ("backwards") };
const STAGGER_MS = 70;

/**
 * Notes where the cards are. The function that it returns moves them from there to where they are by then.
 * @param {Scene<EightsView>} before
 * @param {Scene<EightsView>} after
 */
export function prepareAnimations(before, after) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden) return () => {};
  const places = new Map(cardsShown().map((card) => [card, card.getBoundingClientRect()]));
  const held = (/** @type {Scene<EightsView>} */ { view }) => view.counts[after.last?.seat ?? 0];
  // A card may be played on its twin.
  const played = after.view.top !== before.view.top || (held(after) < held(before) && after.last?.move !== "resign");
  const player = played && find(`[data-seat="${after.last?.seat}"] .backs`)?.getBoundingClientRect();

  return () => {
    const stock = find(".stock")?.getBoundingClientRect();
    const gone = [...places].find(([card]) => !card.isConnected);
    const [top, from] = [find(".pile > .card"), gone?.[1] ?? player];
    if (played && top && from) animateFrom(top, from, 0);
    if (!stock) return;

    let drawn = 0;
    for (const card of cardsShown()) {
      const place = places.get(card);
      animateFrom(card, place ?? stock, place ? 0 : STAGGER_MS * drawn++);
    }
    after.view.counts.forEach((held, seat) => {
      const gained = held - before.view.counts[seat];
      const backs = [...document.querySelectorAll(`[data-seat="${seat}"] .backs .card`)];
      if (gained > 0) backs.slice(-gained).forEach((card, index) => animateFrom(card, stock, STAGGER_MS * index));
    });
  };
}

const cardsShown = () => [...document.querySelectorAll("[data-card]")];

/**
 * @param {Element} card
 * @param {DOMRect} from
 * @param {number} delay
 */
function animateFrom(card, from, delay) {
  for (const earlier of card.getAnimations()) if (!(earlier instanceof CSSTransition)) earlier.finish();
  const to = card.getBoundingClientRect();
  const [x, y] = [from.x - to.x + (from.width - to.width) / 2, from.y - to.y + (from.height - to.height) / 2];
  if (x === 0 && y === 0) return;
  card.animate({ translate: [`${x}px ${y}px`, "0 0"], scale: [from.height / to.height, 1] }, { ...TIMING, delay });
}
