// Links and codes as people really pass them on, and phones as people really hold them.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE_ON_ITS_SIDE,
  audit,
  followLink,
  newPlayerTab,
  press,
  waitForSeq,
  waitForText,
} from "./support/browser.js";
import { startProxy } from "./support/proxy.js";
import { Server } from "./support/server.js";

test("a link with a final slash, a space or in capitals opens its table, also under a prefix", async (t) => {
  const server = await Server.start(t);
  const { url } = await startProxy(t, server, "/games/parlor");
  const table = await (await server.player("ann")).create({ game: "ttt", bots: ["random"] });
  const page = await newPlayerTab(t, `${url}/`, "bea");
  for (const path of [`t/${table}/`, `T/${table}?WATCH`, `t/${table.replace(/..../, "$& ")}.`]) {
    await page.goto(`${url}/${path}`);
    await waitForText(page, `Table ${table}`);
  }
});

test("either form takes either kind of code, however it is typed", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "ttt", bots: ["random"] });
  const { season } = await ann.ask("create_season", { name: "Winter", game: "ttt" });
  const page = await newPlayerTab(t, server.url, "bea");
  for (const [section, form] of [
    ["Play", "A table’s code"],
    ["Seasons", "A season’s code"],
  ]) {
    for (const [typed, shown] of [
      [table.toLowerCase().replace(/..../, "$& "), `Table ${table}`],
      [season.replace(/..../, "$&-"), "Open to enter"],
      [`${server.url}/t/${table}/`.toUpperCase(), `Table ${table}`],
      ["K3X9Q7MD", "No table or season has that code"],
    ]) {
      await followLink(page, section);
      await page.getByLabel(form).fill(typed);
      await press(page, "Go");
      await page.locator("main, #toasts").getByText(shown).first().waitFor();
    }
  }
});

test("challenges leave the whole board within reach on a phone that lies on its side", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "ttt" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea", PHONE_ON_ITS_SIDE);
  await waitForSeq(page, 0);
  for (const other of [ann, await server.player("cy")]) await other.ask("challenge", { name: "bea", game: "ttt" });
  await page.locator(".notice").nth(1).waitFor({ state: "attached" });
  const notice = await page.locator(".notice").first().boundingBox();
  const square = await page.locator(".felt button").nth(2).boundingBox();
  assert(notice.x >= square.x + square.width && notice.x + notice.width <= page.viewportSize().width);
});

test("on a phone held sideways, all that a turn needs is in sight", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const page = await newPlayerTab(t, server.url, "bea", PHONE_ON_ITS_SIDE);
  for (const [game, seats, options] of [
    ["ttt", 2],
    ["connect4", 2],
    ["eights", 2],
    ["eights", 4],
    ["eights", 8, { packs: 2, hand: 7 }],
  ]) {
    const table = await ann.create({ game, seats, options, bots: Array(seats - 2).fill("random") });
    await page.goto(`${server.url}/t/${table}`);
    if (options) await press(page, "Sit down");
    await waitForSeq(page, 0);
    const outOfSight = await page.locator(".felt :is(button, .status, .nameplate, .pile)").evaluateAll((parts) =>
      parts.flatMap((part) => {
        const { top, bottom, left, right } = part.getBoundingClientRect();
        return top < 0 || left < 0 || bottom > innerHeight || right > innerWidth
          ? (part.ariaLabel ?? part.className)
          : [];
      }),
    );
    assert.deepEqual(outOfSight, [], `${game} for ${seats}`);
  }
  await audit(page);
});
