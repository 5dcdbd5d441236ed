// Finding each other: who is online, challenges, quick games, and saying no.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, audit, codeOf, followLink, newPlayerTab, press, waitForSeq, waitForText } from "./support/browser.js";
import { Server } from "./support/server.js";

test("someone who is online is challenged, notices it on any page, and accepts", async (t) => {
  const server = await Server.start(t);
  const cy = await newPlayerTab(t, `${server.url}/leaders`, "cy", PHONE);
  const bea = await newPlayerTab(t, server.url, "bea");
  await press(bea, "Challenge cy");
  await bea.getByRole("dialog").getByLabel("Connect Four").check();
  await bea.getByLabel("Rated").uncheck();
  await audit(bea);
  await press(bea, "Send the challenge");
  await waitForText(bea, "Waiting for cy");

  await waitForText(cy, "bea challenges you");
  await waitForText(cy, "Connect Four · Not rated");
  assert.match(await cy.title(), /You are challenged/);
  await audit(cy);
  await press(cy, "Accept");
  await waitForSeq(cy, 0);
  await waitForSeq(bea, 0);
  await waitForText(bea, "Not rated");
  await followLink(bea, "Play");
  await bea.getByRole("listitem").filter({ hasText: "cy" }).getByText("in a game").waitFor();
});

test("whoever asks for a challenge or a rematch is told that it is declined, at the table or elsewhere", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const page = await newPlayerTab(t, server.url, "bea");
  const offered = () => ann.state(({ status }) => status === "waiting");

  await press(page, "Challenge by name");
  await page.getByLabel("Name of the player").fill("nobody");
  await press(page, "Send the challenge");
  await waitForText(page, "no player of that name");
  await page.getByLabel("Name of the player").fill("Ann");
  await press(page, "Send the challenge");
  await waitForText(page, "Waiting for ann");
  await followLink(page, "Seasons");
  await ann.ask("leave", { table: (await offered()).table });
  await waitForText(page, "ann declined the challenge.");

  const table = await ann.create({ game: "ttt" });
  await page.goto(`${server.url}/t/${table}`);
  await ann.at(table, 0);
  await ann.ask("leave", { table });
  await press(page, "Rematch");
  await waitForText(page, "Waiting for ann");
  await ann.ask("leave", { table: (await offered()).table });
  await page.getByRole("heading", { name: "ann declined the rematch" }).waitFor();
  await audit(page);
});

test("a challenge can be declined from its notice, and one that is withdrawn goes away", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const page = await newPlayerTab(t, `${server.url}/settings`, "bea");
  await ann.ask("challenge", { name: "bea", game: "ttt" });
  await press(page, "Decline");
  assert.deepEqual((await ann.state(({ status }) => status === "over")).declined, ["bea"]);

  const { table } = await ann.ask("challenge", { name: "bea", game: "eights" });
  await waitForText(page, "Crazy Eights · Rated");
  await ann.ask("leave", { table });
  await waitForText(page, "ann withdrew the challenge");
  assert.equal(await page.getByRole("button", { name: "Accept" }).count(), 0);
});

test("a quick game waits for the next who asks, and calls the player back from another page", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, server.url, "bea", PHONE);
  await press(page.getByRole("region", { name: "Tic-tac-toe" }), "Quick game");
  await page.getByRole("button", { name: "Stop waiting" }).waitFor();
  const table = codeOf(page);
  await followLink(page, "Play");
  await waitForText(page, "Looking for an opponent");

  const ann = await server.player("ann");
  assert.equal((await ann.ask("quick", { game: "ttt" })).table, table);
  await waitForText(page, "Your game against ann has begun");
  await press(page.getByRole("complementary"), "Go");
  await waitForSeq(page, 0);
  await waitForText(page, `Table ${table} · Rated`);
});

test("a profile's chart reaches back beyond the games that are listed", async (t) => {
  const server = await Server.start(t);
  const [ann, cy] = [await server.player("ann"), await server.player("cy")];
  for (let game = 0; game < 55; game++) {
    const table = await ann.create({ game: "ttt" });
    await cy.ask("join", { table });
    await ann.move(await ann.at(table, 0));
    await cy.move(await cy.at(table, 1));
    await [ann, cy][game % 2].ask("leave", { table });
  }
  const page = await newPlayerTab(t, `${server.url}/player?name=ann`, "bea");
  const points = await page.locator(".chart polyline").getAttribute("points");
  assert.equal(points.split(" ").length, 55);
  assert.equal(await page.getByRole("link", { name: "Replay" }).count(), 50);
});
