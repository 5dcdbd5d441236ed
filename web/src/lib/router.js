// Addresses within the client, and going to them without a page load.

/** The path that the client is served under, with a final slash. This module is at `assets/VERSION/lib/` in it. */
export const ROOT = new URL("../../../", import.meta.url).pathname;

export const paths = {
  lobby: ROOT,
  seasons: `${ROOT}seasons`,
  settings: `${ROOT}settings`,
  leagueTool: `${ROOT}league`,
  table: (/** @type {string} */ code) => `${ROOT}t/${code}`,
  watch: (/** @type {string} */ code) => `${ROOT}t/${code}?watch`,
  replay: (/** @type {string} */ code) => `${ROOT}r/${code}`,
  season: (/** @type {string} */ code) => `${ROOT}s/${code}`,
  leaders: (game = "") => `${ROOT}leaders${game && `?game=${game}`}`,
  // In the query, since `..` is a possible name.
  player: (/** @type {string} */ name) => `${ROOT}player?${new URLSearchParams({ name })}`,
  api: (/** @type {string} */ path) => `${ROOT}api/${path}`,
};

/** @typedef {{ section: string, code: string, query: URLSearchParams }} Route */

/**
 * Where the browser is: `/t/k3x9q7md?watch` is the section `t` with the code `K3X9Q7MD`.
 * @returns {Route}
 */
export function currentRoute() {
  const [section, code = ""] = location.pathname.slice(ROOT.length).split("/");
  return { section, code: readCode(code), query: new URLSearchParams(location.search) };
}

/**
 * A code without the spaces that it was read out with, or the punctuation of the sentence that it ended.
 * @param {string} typed
 */
export const readCode = (typed) => typed.replace(/%[\da-f]{2}|[^a-z\d]/gi, "").toUpperCase();

/**
 * @param {string} path
 * @param {{ replace?: boolean }} [how] whether Back skips the page that is left
 */
export function navigate(path, { replace = false } = {}) {
  if (replace || path === location.pathname + location.search) history.replaceState(null, "", path);
  else history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {() => void} listener */
export function onNavigation(listener) {
  addEventListener("popstate", listener);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const elsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || elsewhere || link.origin !== location.origin) return;
    if (link.pathname.startsWith(paths.api("")) || link.pathname === paths.leagueTool) return;
    event.preventDefault();
    navigate(link.pathname + link.search);
  });
}
