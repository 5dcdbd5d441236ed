// Keeps one gesture from acting twice, on every button and link.
//
// The first press of a double tap often changes the page, and the second would then draw another card, play the card
// that has moved under the finger, or confirm a dialog that nobody has read.

/** A second press within this time and distance is part of the same gesture. */
const GESTURE_MS = 400;
const GESTURE_PIXELS = 32;

/** Controls that only turn pages are meant to be pressed in quick succession. */
const REPEATABLE = ".pager *, .replay-controls *";

/** @param {Event} event */
function guardedControl({ target }) {
  const control = target instanceof Element ? target.closest("button, a") : null;
  return control?.matches(REPEATABLE) ? null : control;
}

/** @param {Event} event */
function cancel(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardAgainstDoublePresses() {
  /** @type {{ x: number, y: number, time: number } | null} the latest click on a control, until the pointer moves on */
  let previous = null;
  /** @type {Element | null} the control on which the pointer went down */
  let pressed = null;

  const isNearPrevious = (/** @type {MouseEvent} */ { x, y }) =>
    !!previous && Math.hypot(x - previous.x, y - previous.y) < GESTURE_PIXELS;

  /** @param {MouseEvent} event */
  function click(event) {
    // A click that comes from a key or a screen reader has no count, and no place.
    if (event.detail === 0) return;
    const control = guardedControl(event);
    const isRepeat = previous && isNearPrevious(event) && event.timeStamp - previous.time < GESTURE_MS;
    // A tap goes to whatever lies under the finger when it is lifted.
    const hasSlipped = control && pressed && control !== pressed;
    if (isRepeat || hasSlipped) cancel(event);
    else previous = control && { x: event.x, y: event.y, time: event.timeStamp };
    pressed = null;
  }

  const capture = { capture: true };
  addEventListener("pointerdown", (event) => (pressed = guardedControl(event)), capture);
  addEventListener("pointermove", (event) => isNearPrevious(event) || (previous = null), capture);
  addEventListener("click", click, capture);
  // A held Enter would press one control after another as the focus moves on.
  addEventListener(
    "keydown",
    (event) => event.key === "Enter" && event.repeat && guardedControl(event) && cancel(event),
    capture,
  );
}
