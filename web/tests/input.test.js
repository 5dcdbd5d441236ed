// What a person began is never finished on something else.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, handOf, newPlayerTab, playOut, press, waitForSeq, waitForText } from "./support/browser.js";
import { Server } from "./support/server.js";

/** A game of Crazy Eights at which the page moves first. It is dealt anew until the page's state `suits` the test. */
async function againstAnn(t, options, device, suits = () => true) {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, server.url, "bea", device);
  const token = await page.evaluate(() => JSON.parse(localStorage.getItem("parlor/player")).token);
  const [bea, ann] = [await server.player("bea", token), await server.player("ann")];
  let table;
  do {
    if (table) await ann.ask("leave", { table });
    table = await bea.create({ game: "eights", options });
    await ann.ask("join", { table });
  } while (!suits(await bea.at(table, 0)));
  await page.goto(`${server.url}/t/${table}`);
  await waitForSeq(page, 0);
  return { page, bea, ann, table };
}

test("a line of chat that is begun in one deal is finished in the next, and draws no card", async (t) => {
  const { page, ann, table } = await againstAnn(t, { hand: 3, match_to: 5000 });
  await ann.ask("chat", { table, text: "in the first deal" });
  await playOut(page, ann, table);
  await page.keyboard.press("t");
  await page.keyboard.type("well pla");
  let state = await ann.state(({ match }) => match.deal === 2);
  while (state.legal.length > 0) state = await ann.move(state);

  await waitForText(page, "Deal 2 of a match");
  await page.keyboard.type("yed indeed");
  await page.keyboard.press("Enter");
  assert.equal((await ann.until(() => ann.chat[1])).text, "well played indeed");
  assert.equal(ann.states.get(state.table).seq, state.seq);
  await page.getByRole("log").getByText("in the first deal").waitFor();
});

test("typing goes on in the chat after a click on Send, and a line that is refused is given back", async (t) => {
  const { page, ann, table } = await againstAnn(t, {});
  const field = page.getByLabel("Message", { exact: true });
  await field.fill("one");
  await press(page, "Send");
  await page.keyboard.type("and\n");
  assert.equal((await ann.until(() => ann.chat[1])).text, "and");
  assert.equal(ann.states.get(table).seq, 0);

  await field.evaluate((input) => (input.value = "x".repeat(501)));
  await page.keyboard.press("Enter");
  await waitForText(page, "500 characters");
  assert.equal((await field.inputValue()).length, 501);
});

test("the question about resigning does not outlive the deal", async (t) => {
  const { page, bea, ann, table } = await againstAnn(t, { hand: 3, match_to: 5000 });
  await press(page, "Resign");
  await page.getByRole("dialog").waitFor();
  let state = await ann.at(table, 0);
  while (state.status === "playing") {
    const player = [bea, ann][state.turn];
    state = await player.move(await player.at(table, state.seq));
  }
  await page.locator(".result").waitFor();
  assert.equal(await page.locator("dialog[open]").count(), 0);
});

test("a double tap, a double click and a held Enter each draw one card", async (t) => {
  const { page, ann, table } = await againstAnn(t, {}, PHONE);
  // The page is made to see the presses 150 ms apart, however long this machine takes over them.
  await page.evaluate(() => Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => window.now }));
  const at = (ms) => page.evaluate((ms) => (window.now = ms), ms);
  const { x, y } = await page.locator(".stock").boundingBox();
  const gestures = [() => page.touchscreen.tap(x + 20, y + 20), () => page.mouse.click(x + 20, y + 20)];
  for (const [index, once] of gestures.entries()) {
    await at(1000 * index);
    await once();
    await waitForSeq(page, index + 1);
    await at(1000 * index + 150);
    await once();
  }
  await page.locator(".draw").focus();
  await page.keyboard.down("Enter");
  await waitForSeq(page, 3);
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");

  await page.getByLabel("Message", { exact: true }).fill("done");
  await page.keyboard.press("Enter");
  await ann.until(() => ann.chat[0]);
  assert.equal(ann.states.get(table).seq, 3);
  assert.equal((await handOf(page)).length, 8);
});

test("a double tap on a skipping queen does not play its neighbour", async (t) => {
  const queenAmongHerSuit = ({ legal, view: { hand } }) =>
    hand.find(
      (card, place) =>
        card.startsWith("Q") &&
        legal.includes(card) &&
        [hand[place - 1], hand[place + 1]].every((other) => other?.endsWith(card[1]) && !other.startsWith("8")),
    );
  const { page, bea, ann, table } = await againstAnn(t, { queens_skip: true, hand: 10 }, PHONE, queenAmongHerSuit);
  await page.evaluate(() => Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => 1e9 }));
  const queen = await page.locator(`[data-card="${queenAmongHerSuit(await bea.at(table, 0))}"]`).boundingBox();
  const point = [queen.x + 12, queen.y + 20];
  await page.touchscreen.tap(...point);
  await waitForSeq(page, 1);
  assert(await page.evaluate(([x, y]) => !!document.elementFromPoint(x, y).closest(".playable"), point));
  await page.touchscreen.tap(...point);

  await page.getByLabel("Message", { exact: true }).fill("done");
  await page.keyboard.press("Enter");
  await ann.until(() => ann.chat[0]);
  assert.equal(ann.states.get(table).seq, 1);
});

test("a tap that was on its way is not taken by a notice that has just come", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, server.url, "bea", PHONE);
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const { x, y } = document.querySelector(".notice button").getBoundingClientRect();
      window.caught = !!document.elementFromPoint(x + 5, y + 5).closest(".notice");
      observer.disconnect();
    }).observe(document.querySelector(".notices"), { childList: true });
  });
  await (await server.player("ann")).ask("challenge", { name: "bea", game: "ttt" });
  await press(page, "Accept");
  await waitForSeq(page, 0);
  assert.equal(await page.evaluate(() => window.caught), false);
});

test("the second press of a double click does not reach what has moved under it", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, server.url, "bea");
  await press(page.getByRole("region", { name: "Crazy Eights" }), "Play with friends");
  await page.getByLabel("4", { exact: true }).check();
  await press(page, "Open the table");
  await press(page, "Add the bot greedy");
  await page.getByRole("button", { name: "Remove greedy" }).waitFor();
  await press(page, "Add the bot random");
  await page.getByRole("button", { name: "Remove random" }).waitFor();

  await page.evaluate(() => Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => 1e9 }));
  const { x, y } = await page.getByRole("button", { name: "Remove greedy" }).boundingBox();
  await page.mouse.click(x + 20, y + 20);
  await page.getByRole("button", { name: "Remove greedy" }).waitFor({ state: "detached" });
  assert.equal(
    await page.evaluate(([x, y]) => document.elementFromPoint(x, y).ariaLabel, [x + 20, y + 20]),
    "Remove random",
  );
  await page.mouse.click(x + 20, y + 20);
  await press(page, "Start now");
  await waitForSeq(page, 0);
});
