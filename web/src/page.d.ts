// What `main.js` and a page ask of each other.

import type { Child } from "./lib/dom.js";
import type { Route } from "./lib/router.js";
import type { Session } from "./net/session.js";

export interface PageContext {
  session: Session;
  /** The table's or season's code in the address, if there is one. */
  code: string;
  query: URLSearchParams;
  /** Aborted when the page is left. */
  signal: AbortSignal;
  /** Draws at once. A message from the server does that by itself. */
  redraw(): void;
}

export interface Page {
  title(): string;
  view(): Child;
  /** A key pressed outside any field, letters in lower case. Returns whether the page used it. */
  key?(key: string, event: KeyboardEvent): boolean;
  /** The address has changed. Returns whether this page goes on to show it, in place of a new one. */
  takeOver?(route: Route): boolean;
}
