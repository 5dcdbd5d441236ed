// The browser, and what tests do in it again and again. It is Chromium, unless TEST_BROWSER is `firefox`.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: !IN_FIREFOX };
export const PHONE_ON_ITS_SIDE = { ...PHONE, viewport: { width: 640, height: 320 } };

/** A name for loopback that browsers do not treat as secure, like an address on a home network. */
export const HOME_HOST = "parlor.test";

function findProgram(variable, ...names) {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? places.find(existsSync);
  assert(found, `install ${names[0]}, or set ${variable} to its path`);
  return found;
}

const launchChromium = () =>
  chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: ["--no-proxy-server", `--host-resolver-rules=MAP ${HOME_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`],
  });

/** This channel drives the stock Firefox, through WebDriver BiDi. Playwright 1.66 needs a newer one than ESR 153. */
const launchFirefox = () =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
    firefoxUserPrefs: {
      "network.proxy.type": 0,
      "network.dns.forceResolve": "127.0.0.1",
      "ui.useOverlayScrollbars": 1,
      "ui.prefersReducedMotion": 1,
    },
  });

const browser = await (IN_FIREFOX ? launchFirefox() : launchChromium());
after(() => browser.close());

/** A new visitor's tab. The test fails if its script throws, or if it breaks the content security policy. */
export async function newTab(test, options = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  const page = await context.newPage();
  const faults = [];
  // Firefox reports a server that is down as an error of the page.
  page.on(
    "pageerror",
    ({ message, stack }) => /establish a connection|was interrupted/.test(`${message} ${stack}`) || faults.push(stack),
  );
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** Opens `url` and gives a name, by keyboard alone. */
export async function signUp(page, url, name) {
  await page.goto(url);
  await page.locator("[name=player]:focus").waitFor();
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name, exact: true }).first().waitFor();
  return page;
}

export const newPlayerTab = async (test, url, name, options) => signUp(await newTab(test, options), url, name);

/** The pointer comes from elsewhere, or two quick clicks in one place would be a double click. */
export async function click(locator, options) {
  await locator.page().mouse.move(0, 0);
  await locator.click(options);
}

/** Playwright cannot touch the screen in Firefox. */
export async function tap(locator) {
  await locator.page().mouse.move(0, 0);
  await (IN_FIREFOX ? locator.click() : locator.tap());
}

export const press = (page, name) => click(page.getByRole("button", { name, exact: true }));
export const confirm = (page, name) => press(page.getByRole("dialog"), name);
export const followLink = (page, name) => click(page.getByRole("link", { name, exact: true }).first());
export const waitForText = (page, text) => page.locator("#app, #toasts, dialog").getByText(text).first().waitFor();
export const waitForSeq = (page, seq) => page.locator(`.felt[data-seq="${seq}"]`).waitFor();
export const codeOf = (page) => new URL(page.url()).pathname.split("/").at(-1);
export const handOf = (page) =>
  page.locator(".near [data-card]").evaluateAll((all) => all.map((it) => it.dataset.card));

/** Plays the first card or square that the page offers, or else draws or passes. */
export async function moveByPointer(page) {
  const playable = page.locator(".playable").first();
  if ((await playable.count()) === 0) return click(page.locator(".draw"));
  // In a crowded hand, only the left strip of a card is uncovered.
  await click(playable, { position: { x: 12, y: 20 } });
  if (await page.locator(".suit-picker").count()) await press(page, "Hearts");
}

/** Plays a table to its end between a page and a player on the TCP door, and returns that player's last state. */
export async function playOut(page, other, table, move = moveByPointer) {
  let state = await other.at(table, 0);
  while (state.status === "playing") {
    if (state.legal.length > 0) {
      state = await other.move(state);
    } else {
      await waitForSeq(page, state.seq);
      await move(page);
      state = await other.at(table, state.seq + 1);
    }
  }
  // A match shows a deal's result only for a moment.
  if (!state.match) await page.locator(".result").waitFor();
  return state;
}

/** Fails on a page that is wider than its window, and in Chromium on any finding of axe-core, in either theme. */
export async function audit(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert(width <= page.viewportSize().width, `${page.url()} is ${width} pixels wide`);
  if (IN_FIREFOX) return;
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    assert.deepEqual(found, [], `${page.url()}, ${colorScheme}`);
  }
}
