// People who go missing, resign or come back in the middle of an evening.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PHONE, audit, codeOf, confirm, newPlayerTab, press, waitForSeq, waitForText } from "./support/browser.js";
import { Server } from "./support/server.js";

const felt = (page) => page.getByRole("region", { name: "Table" });
const moves = (page) => page.getByRole("group", { name: "Moves" }).getByRole("listitem");
const chat = (page) => page.getByRole("log");

test("the others see for how long someone is away, and a bot plays until they are back", async (t) => {
  const server = await Server.start(t, { "--absence": 5 });
  const ann = await server.player("ann");
  const table = await ann.create({ game: "connect4" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea", PHONE);
  await waitForText(page, "· Rated");
  await waitForSeq(page, 0);
  ann.disconnect();
  await felt(page)
    .getByText(/In 0:0[12] you can go on without them/)
    .waitFor();
  await felt(page)
    .getByText(/away 0:0[5-9]/)
    .waitFor();
  await audit(page);
  await press(felt(page), "Let a bot play");
  await confirm(page, "Let it play");
  await waitForSeq(page, 1);
  await waitForText(page, "Not rated");
  await waitForText(page, /ann has been away for .* plays until they are back/);

  await press(page, "Claim the game");
  await server.player("ann", ann.token);
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.doesNotMatch(await felt(page).textContent(), /away|bot plays/);
});

test("whoever comes back is told which of their moves a bot made", async (t) => {
  const server = await Server.start(t, { "--absence": 1 });
  const ann = await server.player("ann");
  const table = await ann.create({ game: "connect4" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await waitForSeq(page, 0);
  await page.goto("about:blank");
  await ann.move(await ann.at(table, 0), "4");
  await sleep((await ann.state(({ absent }) => absent)).absent[0].wait_ms);
  await ann.ask("stand_in", { table, seat: 1 });
  await ann.at(table, 2);

  await page.goto(`${server.url}/t/${table}`);
  await moves(page).getByText("ann drops a disc in column 4.", { exact: true }).waitFor();
  await felt(page).getByText("Bot standing in: You drop a disc").waitFor();
});

test("the hand and its buttons stay where they are, however many are away", async (t) => {
  const server = await Server.start(t, { "--absence": 1 });
  const others = [await server.player("ann"), await server.player("cy"), await server.player("di")];
  const table = await others[0].create({ game: "eights", seats: 4 });
  for (const other of others) await other.ask("join", { table });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await waitForSeq(page, 0);
  const place = await page.locator(".draw").boundingBox();
  for (const other of others) other.disconnect();
  await page.locator(".absence .choices").nth(2).waitFor();
  assert.deepEqual(await page.locator(".draw").boundingBox(), place);
});

test("the game of someone who stays away can be claimed, but not by a watcher", async (t) => {
  const server = await Server.start(t, { "--absence": 1 });
  const ann = await server.player("ann");
  const table = await ann.create({ game: "ttt" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await waitForSeq(page, 0);
  const watcher = await newPlayerTab(t, `${server.url}/t/${table}`, "cy");
  ann.disconnect();
  await felt(watcher).getByText("ann has been away for").waitFor();
  assert.equal(await watcher.getByRole("button", { name: "Claim the game" }).count(), 0);
  await press(felt(page), "Claim the game");
  await confirm(page, "Claim it");
  await waitForText(page, "You win");
  await felt(page).getByText("ann stays away too long, and forfeits the game.").waitFor();
});

test("the chat and the moves are there after a reload, a lost connection and a rematch", async (t) => {
  const server = await Server.start(t);
  let ann = await server.player("ann");
  const table = await ann.create({ game: "ttt" });
  await ann.ask("chat", { table, text: "before you came" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await ann.move(await ann.at(table, 0), "5");
  await waitForSeq(page, 1);
  await page.keyboard.press("1");
  await ann.move(await ann.at(table, 2), "9");

  await page.reload();
  await chat(page).getByText("before you came").waitFor();
  const told = ["ann marks the centre square.", "You mark the top left square.", "ann marks the bottom right square."];
  assert.deepEqual(await moves(page).allTextContents(), told);

  await server.kill();
  await waitForText(page, "No connection");
  await server.run();
  ann = await server.player("ann", ann.token);
  await ann.ask("chat", { table, text: "while you were gone" });
  await ann.ask("leave", { table });
  await chat(page).getByText("while you were gone").waitFor();
  await moves(page).getByText("ann resigns.").waitFor();

  await page.getByLabel("Message", { exact: true }).fill("one more?");
  await press(page, "Rematch");
  await waitForText(page, "Waiting for ann");
  assert.equal(await page.getByLabel("Message", { exact: true }).inputValue(), "one more?");
  await page.reload();
  await chat(page).getByText("while you were gone").waitFor();
  assert.equal(await chat(page).getByRole("listitem").count(), 2);
});

test("whoever resigns a match is told that it is lost, and stays to watch and talk", async (t) => {
  const server = await Server.start(t);
  const [ann, cy] = [await server.player("ann"), await server.player("cy")];
  const table = await ann.create({ game: "eights", seats: 3, options: { hand: 3, match_to: 5000 } });
  await cy.ask("join", { table });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await press(page, "Sit down");
  await press(page, "Resign");
  await waitForText(page, "You lose the whole match");
  await confirm(page, "Resign");
  await waitForText(page, "watching");
  await felt(page).getByText("You resign, and lose the match.").waitFor();
  assert.equal(await page.locator(".draw").count(), 0);

  let state = await ann.at(table, 1);
  while (state.status === "playing") {
    const player = [ann, cy][state.turn];
    state = await player.move(await player.at(table, state.seq));
  }
  await waitForSeq(page, state.seq);
  await waitForText(page, "Deal 2 of a match");
  await page.getByLabel("Message", { exact: true }).fill("good luck");
  await press(page, "Send");
  assert.equal((await ann.until(() => ann.chat[0])).text, "good luck");
});

test("a match's link leads to its current deal", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const first = await ann.create({ game: "eights", bots: ["random"], options: { hand: 3, match_to: 5000 } });
  let table = first;
  for (let deal = 1; deal < 4; deal++) {
    const due = (seq) => ann.state((it) => it.table === table && it.seq >= seq && (it.legal.length > 0 || it.next));
    let state = await due(0);
    while (!state.next) state = await due((await ann.move(state)).seq);
    table = state.next;
  }
  const page = await newPlayerTab(t, `${server.url}/t/${first}`, "bea");
  await waitForText(page, "Deal 4 of a match");
  assert.equal(codeOf(page), table);
});
