// The tables, the play-offs and the fixtures, as the league library writes them for every other page.

/** @import { Report } from "./api.js" */

/** The one place where text becomes markup. The library has escaped every name, and no inline script could run. */
const rules = { createHTML: (/** @type {string} */ html) => html };
const policy = Reflect.get(window, "trustedTypes")?.createPolicy("league", rules) ?? rules;

/**
 * In a shadow tree, so that its styles and the page's leave each other alone.
 * @param {HTMLElement} host
 * @param {Report} report
 */
export function showReport(host, { content, style }) {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  root.adoptedStyleSheets = [sheet];
  // eslint-disable-next-line no-restricted-properties -- drawing these again with `h` would be a second renderer
  root.innerHTML = policy.createHTML(`<div class="league">${content}</div>`);
}
