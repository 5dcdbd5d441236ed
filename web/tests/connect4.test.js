// Connect Four, by pointer, touch and keys.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  audit,
  followLink,
  newPlayerTab,
  playOut,
  press,
  tap,
  waitForSeq,
  waitForText,
} from "./support/browser.js";
import { Server } from "./support/server.js";

const column = (page, number) => page.getByRole("button", { name: `Column ${number}:` });

/** The discs that are drawn, in the form of the view's `board`. */
const boardOf = (page) =>
  page.locator("[data-column]").evaluateAll((columns) => {
    const mark = (hole) => (hole.querySelector(".red") ? "X" : hole.querySelector(".yellow") ? "O" : ".");
    const marks = columns.map((column) => [...column.querySelectorAll(".hole")].map(mark));
    return marks[0].flatMap((_, row) => marks.map((column) => column[row])).join("");
  });

test("a phone wins by touch against a TCP player, and replays the game", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "connect4" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea", PHONE);
  const { width } = await column(page, 1).boundingBox();
  assert(width >= 44, `a column is ${width} pixels wide`);

  for (const [round, [theirs, own]] of ["11", "11", "11", "24", "25", "26", "37"].entries()) {
    await ann.move(await ann.at(table, 2 * round), theirs);
    await waitForSeq(page, 2 * round + 1);
    if (round === 3) {
      assert.equal(await column(page, 1).getAttribute("aria-disabled"), "true", "a full column takes no disc");
      await audit(page);
    }
    await tap(column(page, own));
  }
  await waitForText(page, "You win");
  await waitForText(page, "Four in a row.");
  assert.equal(await boardOf(page), (await ann.at(table, 14)).view.board);
  assert.equal(await page.locator(".winning .yellow").count(), 4);
  assert.equal(await column(page, 2).getAttribute("aria-label"), "Column 2: red, red, red, from the bottom");
  await audit(page);

  await followLink(page, "Replay");
  await waitForSeq(page, 0);
  await press(page, "Next move");
  await waitForText(page, "ann drops a disc in column 1.");
  assert.equal(await boardOf(page), `${".".repeat(35)}X......`);
  await audit(page);
});

test("arrows and digits drop discs, which fall once, and each move is announced", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "connect4" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea", { reducedMotion: "no-preference" });
  await waitForSeq(page, 0);
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    window.falls = 0;
    Element.prototype.animate = function (...details) {
      window.falls++;
      return animate.apply(this, details);
    };
  });

  const turns = [["ArrowRight", "ArrowRight", "Enter"], ["7"], ["ArrowLeft", "Space"]];
  const end = await playOut(page, ann, table, async () => {
    await page.locator("#announcer").getByText("ann drops a disc in column 1. Your turn.").last().waitFor();
    for (const key of turns.shift()) await page.keyboard.press(key);
  });
  assert.equal(end.view.board.slice(-7), "X..OO.O");
  assert.equal(await page.evaluate(() => window.falls), end.seq);
  await waitForText(page, "ann wins");
});

test("the lobby offers a game against a bot, where a hint points to a column", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, server.url, "bea");
  await page.getByRole("region", { name: "Connect Four" }).getByRole("button", { name: "Play the computer" }).click();
  await press(page, "Play");
  await press(page, "Hint");
  await page.locator("[data-column].hinted").click();
  await waitForSeq(page, 2);
  assert.equal((await boardOf(page)).replaceAll(".", "").length, 2);
  const icon = await page.locator("link[rel=icon]").evaluate((link) => link.href);
  assert.equal((await fetch(icon)).status, 200, "the icon is still found, one level below the page that was loaded");
});
