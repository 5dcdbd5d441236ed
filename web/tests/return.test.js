// Coming back to one's seat, whatever happened in between.

import assert from "node:assert/strict";
import { test } from "node:test";
import { arrive, handOf, newTab, playOut, press, sees, shows, visitor } from "./support/browser.js";
import { startRelay } from "./support/relay.js";
import { Server } from "./support/server.js";

/** A game in which it is the page's turn, at the state that is returned. */
async function midGame(server, page, url = server.url) {
  const ann = await server.player("ann");
  const table = await ann.create({ game: "eights" });
  await arrive(page, `${url}/t/${table}`, "bea");
  let state = await ann.at(table, 0);
  while (state.legal.length > 0) state = await ann.move(state);
  await shows(page, state.seq);
  return { ann, table, seq: state.seq };
}

test("a reload and a server restart in mid-game each put the player back in the same seat", async (t) => {
  const server = await Server.start(t);
  const page = await newTab(t);
  const { ann, table, seq } = await midGame(server, page);
  const hand = await handOf(page);
  await page.reload();
  await shows(page, seq);
  assert.deepEqual(await handOf(page), hand);

  await server.kill();
  await sees(page, "No connection");
  await press(page, "Draw");
  await server.run();
  await shows(page, seq + 1);
  assert.equal((await handOf(page)).length, 6, "the move that was made meanwhile is made once");
  assert.equal(await page.getByText("No connection").count(), 0);
  await playOut(page, await server.player("ann", ann.token), table);
  await sees(page, "The seal holds");
});

test("behind a proxy with a prefix, a phone that slept finds its connection dead and makes another", async (t) => {
  const server = await Server.start(t);
  const relay = await startRelay(t, server, "/games/parlor");
  const page = await newTab(t);
  const { ann, table } = await midGame(server, page, relay.url);
  relay.fallSilent();
  await ann.ask("leave", { table });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await sees(page, "You win");

  await page.getByRole("link", { name: "Replay" }).click();
  await shows(page, 0);
  assert.equal(page.url(), `${relay.url}/r/${table}`);
});

test("a secret that does not match the seal seen at the deal is called out", async (t) => {
  const server = await Server.start(t);
  const page = await newTab(t);
  // The seal and the secret agree with each other at the end, but this is not the seal that was shown before.
  await page.routeWebSocket(/ws$/, (near) => {
    const doctor = (text) =>
      text.includes('"playing"') ? text.replace(/"seal":"\w+"/, `"seal":"${"0".repeat(64)}"`) : text;
    near.connectToServer().onMessage((text) => near.send(doctor(text)));
  });
  const { ann, table } = await midGame(server, page);
  await ann.ask("leave", { table });
  await sees(page, "The seal is broken");
  await page.reload();
  await sees(page, "The seal is broken");
});

test("a table that the server does not know gets a clear refusal", async (t) => {
  const server = await Server.start(t);
  const page = await visitor(t, `${server.url}/t/K3X9Q7MD`, "bea");
  assert.match(await page.getByRole("alert").textContent(), /no table/i);
  await page.goto(`${server.url}/r/K3X9Q7MD`);
  assert.match(await page.getByRole("alert").textContent(), /no table/i);
});

test("a player whom the server has forgotten comes in under the same name", async (t) => {
  const server = await Server.start(t);
  const page = await visitor(t, server.url, "bea");
  await page.evaluate(() => localStorage.setItem("parlor/player", '{"name":"cy","token":"forgotten"}'));
  await page.reload();
  await sees(page, "Play with friends");
  await assert.rejects(server.player("cy"), /taken/);
});
