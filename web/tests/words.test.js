// The page says what really happened.

import assert from "node:assert/strict";
import { test } from "node:test";
import { distinctNames } from "../src/lib/names.js";
import { confirm, followLink, newPlayerTab, newTab, press, waitForSeq, waitForText } from "./support/browser.js";
import { Server } from "./support/server.js";

test("a third timeout is not told as a resignation", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "connect4", options: { clock: 1 } });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  for (const seq of [0, 2, 4]) await ann.move(await ann.at(table, seq));
  await page.locator(".result").getByText("You run out of time three times in a row").waitFor();
  assert.doesNotMatch(await page.locator("main").textContent(), /resign/i);
});

test("two bots of one name are told apart, at the table and in its replay", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "eights", seats: 4, bots: ["greedy", "greedy"] });
  const page = await newPlayerTab(t, server.url, "bea");
  await press(page, "Join ann, greedy and greedy-2");
  await waitForSeq(page, 0);
  const names = async () => (await page.locator(".nameplate strong").allTextContents()).sort();
  assert.deepEqual(await names(), ["ann", "bea", "greedy", "greedy-2"]);
  await ann.ask("leave", { table });
  await press(page, "Resign");
  await confirm(page, "Resign");
  await followLink(page, "Replay");
  await waitForText(page, "Download the record");
  assert.deepEqual(await names(), ["ann", "bea", "greedy", "greedy-2"]);
});

test("a bot keeps its number when the seats rotate", () => {
  assert.deepEqual(distinctNames(["ann", "greedy", "greedy"]), ["ann", "greedy", "greedy-2"]);
  assert.deepEqual(distinctNames(["greedy", "ann", "greedy"]), ["greedy-2", "ann", "greedy"]);
  assert.deepEqual(distinctNames(["greedy", "greedy"]), ["greedy", "greedy-2"]);
});

test("a deal that the operator closed has no next deal", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "eights", options: { match_to: 100 } });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await press(page, "Sit down");
  await waitForSeq(page, 0);
  server.admin("close", table);
  await waitForText(page, "The table is closed");
  await ann.ask("rematch", { table });
  await page.getByRole("button", { name: "Accept the rematch" }).waitFor();
  assert.equal(await page.getByText("Next deal").count(), 0);
});

test("the error about a name goes as soon as the name is being corrected", async (t) => {
  const server = await Server.start(t);
  const page = await newTab(t);
  await page.goto(server.url);
  await page.getByLabel("Your name").fill("Mary Ann");
  await press(page, "Come in");
  const error = page.getByRole("alert").getByText(/name/);
  await error.waitFor();
  await page.getByLabel("Your name").pressSequentially("e");
  await error.waitFor({ state: "hidden" });
  await page.getByLabel("Your name").press("Enter");
  await error.waitFor();
});
