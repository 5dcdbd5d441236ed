// Seasons, ratings and profiles.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  newTab,
  signUp,
  audit,
  codeOf,
  followLink,
  playOut,
  press,
  waitForText,
  waitForSeq,
  newPlayerTab,
} from "./support/browser.js";
import { Server } from "./support/server.js";

const standings = (page) =>
  page
    .getByRole("table", { name: "Standings" })
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ")));

test("a teacher opens a season and follows it, while a pupil plays it against a TCP player", async (t) => {
  const server = await Server.start(t);
  const teacher = await newPlayerTab(t, `${server.url}/seasons`, "teacher");
  await press(teacher, "New season");
  await teacher.getByLabel("Name of the season").fill("Class <4b>");
  await teacher.getByLabel("Tic-tac-toe").check();
  await teacher.getByLabel("I play too").uncheck();
  await audit(teacher);
  await press(teacher, "Open the season");
  const link = await teacher.getByLabel("Link to this season").inputValue();
  const season = codeOf(teacher);

  const pupil = await newPlayerTab(t, link, "bea", PHONE);
  await press(pupil, "Enter the season");
  const ann = await server.player("ann");
  await ann.ask("join_season", { season });
  await teacher.getByRole("button", { name: "Withdraw ann" }).waitFor();
  await teacher.getByRole("button", { name: "Withdraw bea" }).waitFor();
  await press(teacher, "Start the season");

  for (const round of [1, 2]) {
    const { table } = await ann.until(() => [...ann.states.values()].find((state) => state.season?.round === round));
    await ann.ask("join", { table });
    await waitForText(pupil, `Class <4b>, round ${round}: you play ann`);
    assert.match(await pupil.title(), /Your game is ready/);
    await press(pupil, "Ready");
    await waitForText(teacher, `Round ${round} of 2`);
    await followLink(teacher, "Watch");
    await waitForSeq(teacher, 0);
    // Both take the first free square, so the home player wins.
    await playOut(pupil, ann, table);
    await followLink(teacher, "Back to the season");
    await followLink(pupil, "Back to the season");
  }

  await waitForText(teacher, "Title shared by ann and bea");
  assert.deepEqual(await standings(teacher), ["1 ann 2 1 0 1 3", "1 bea 2 1 0 1 3"]);
  const download = teacher.waitForEvent("download");
  await followLink(teacher, "Download CSV");
  const sheet = (await (await (await download).createReadStream()).toArray()).join("");
  assert.match(sheet, /round,date,home,away,home_score,away_score[^]*bea,ann,1,0/);
  await waitForText(pupil, "Title shared");
  await audit(pupil);

  await followLink(pupil, "Leaders");
  await followLink(pupil, "Tic-tac-toe");
  await pupil.getByRole("row", { name: /ann 2 1\d\d\d\?/ }).waitFor();
  await audit(pupil);
  await followLink(pupil, "ann");
  await waitForText(pupil, "1 won · 0 drawn · 1 lost");
  await pupil.getByRole("img", { name: /^Rating over 2 games/ }).waitFor();
  await audit(pupil);
  await followLink(pupil, "Replay");
  await waitForSeq(pupil, 0);
  await audit(pupil);

  await followLink(teacher, "Printable page");
  await teacher.waitForURL(/html$/);
  assert.match(await teacher.locator("h1").textContent(), /Class <4b>/);
});

test("withdrawing an absentee turns their fixtures into walkovers", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/seasons`, "teacher", PHONE);
  await press(page, "New season");
  await page.getByLabel("Name of the season").fill("Winter");
  await page.getByText("Bots and points").click();
  await page.getByLabel("Greedy bots").fill("1");
  await page.getByLabel("Points for a win").fill("2");
  await page.getByLabel("I play too").uncheck();
  await press(page, "Open the season");
  await page.getByRole("main").getByLabel("Time for a round").selectOption("1 day");
  await waitForText(page, "Open to enter");

  const ann = await server.player("ann");
  await ann.ask("join_season", { season: codeOf(page) });
  await press(page, "Start the season");
  await waitForText(page, /Round 1 of 2, (24 hours|1 day) left/);
  await press(page, "Withdraw ann");
  await press(page, "Withdraw");
  await waitForText(page, "Won by greedy");
  await waitForText(page, "walkover");
  await waitForText(page, "--points 2,1,0");
  assert.deepEqual(await standings(page), ["1 greedy 2 2 0 0 4", "2 ann withdrawn 2 0 0 2 0"]);
  await followLink(page, "Seasons");
  await waitForText(page, "finished");
  await audit(page);

  await press(page, "New season");
  const valueOf = (label) => page.getByLabel(label).inputValue();
  assert.deepEqual([await valueOf("Greedy bots"), await valueOf("Points for a win")], ["", "3"]);
});

test("the organiser can cancel a season, or end it early", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/seasons`, "teacher");
  const ann = await server.player("ann");
  for (const [verb, verdict] of [
    ["Cancel", "Cancelled"],
    ["End", "Ended early"],
  ]) {
    await followLink(page, "Seasons");
    await press(page, "New season");
    await page.getByLabel("Name of the season").fill("Winter");
    await press(page, "Open the season");
    await waitForText(page, "Open to enter");
    await ann.ask("join_season", { season: codeOf(page) });
    if (verb === "End") await press(page, "Start the season");
    await press(page, `${verb} the season`);
    await press(page, `${verb} it`);
    await waitForText(page, verdict);
  }
});

test("the page asks only for the round that it shows, and moves between rounds", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const { season } = await ann.ask("create_season", {
    name: "Winter",
    game: "ttt",
    bots: ["random", "greedy"],
    ready_check: true,
  });
  await ann.ask("start_season", { season });
  const { rounds } = await ann.ask("season", { season });

  const page = await newTab(t, PHONE);
  const received = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => received.push(JSON.parse(payload))));
  await signUp(page, `${server.url}/s/${season}`, "bea");
  const showsRound = async (number) => {
    const {
      matches: [{ home, away }],
      bye,
    } = rounds[number - 1];
    await page
      .getByRole("listitem")
      .getByText(new RegExp(`^${home} .+ ${away}$`))
      .waitFor();
    await waitForText(page, `${bye} has a bye`);
    assert.equal(await page.getByLabel("Round shown").inputValue(), String(number));
  };
  await page.getByLabel("Round shown").selectOption("Round 6 of 6");
  await showsRound(6);
  await press(page, "Next round");
  await press(page, "Previous round");
  await press(page, "Previous round");
  await showsRound(4);
  await audit(page);

  await ann.ask("withdraw", { season });
  await waitForText(page, /Won by|Title shared/);
  await showsRound(4);
  assert.deepEqual(new Set(received.filter(({ rounds }) => rounds).map(({ rounds }) => rounds.length)), new Set([1]));
});

async function openSeason(page) {
  await press(page, "New season");
  await page.getByLabel("Name of the season").fill("Winter");
  await page.getByLabel("Tic-tac-toe").check();
  await press(page, "Open the season");
  await waitForText(page, "Open to enter");
  return codeOf(page);
}

test("a double tap on Withdraw takes out one entrant", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/seasons`, "teacher");
  const season = await openSeason(page);
  const pupils = [await server.player("ann"), await server.player("bob")];
  for (const pupil of pupils) await pupil.ask("join_season", { season });
  await page.getByRole("button", { name: "Withdraw bob" }).waitFor();

  await press(page, "Withdraw ann");
  await page.getByRole("button", { name: "Withdraw", exact: true }).dblclick({ delay: 100 });
  await page.getByRole("button", { name: "Withdraw ann" }).waitFor({ state: "detached" });
  const { entrants } = await pupils[1].ask("season", { season });
  assert.deepEqual(
    entrants.map(({ name }) => name),
    ["teacher", "bob"],
  );
});

test("a deadline that was refused does not look saved", async (t) => {
  const server = await Server.start(t);
  const page = await newTab(t);
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const upstream = socket.connectToServer();
    socket.onMessage((text) => upstream.send(text.replace('"deadline":300', '"deadline":999999999')));
  });
  await signUp(page, `${server.url}/seasons`, "teacher");
  await openSeason(page);
  const deadline = page.getByRole("main").getByLabel("Time for a round");
  await deadline.selectOption("5 minutes");
  await waitForText(page, "60 days");
  await waitForText(page, "After it, an absent player");
  assert.equal(await deadline.inputValue(), "0");
});

test("a season takes its terms from the form, and once it is over its links follow a rename", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/seasons`, "teacher");
  await press(page, "New season");
  await page.getByLabel("Name of the season").fill("Winter");
  await page.getByLabel("Home and away").uncheck();
  await page.getByLabel("Games in a fixture").fill("4");
  await page.getByLabel("Walkover after").selectOption("15 seconds");
  await press(page, "Open the season");
  await waitForText(page, "once, in 4 games");
  await waitForText(page, "stays away from a fixture for 15 seconds");

  const [ann, season] = [await server.player("ann"), codeOf(page)];
  await ann.ask("join_season", { season });
  await page.getByRole("button", { name: "Withdraw ann" }).waitFor();
  await press(page, "Start the season");
  await waitForText(page, "Round 1 of 1");
  await ann.ask("withdraw", { season });
  await waitForText(page, /4–0|0–4/);
  await ann.ask("rename", { name: "anne" });
  await server.player("ann");
  await page.reload();
  await followLink(page, "ann");
  await page.waitForURL(/anne$/);
});

test("the organiser's other tab keeps its controls after a rename", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/seasons`, "teacher");
  await openSeason(page);
  const token = await page.evaluate(() => JSON.parse(localStorage.getItem("parlor/player")).token);
  const elsewhere = await server.player("teacher", token);
  await elsewhere.ask("rename", { name: "miss" });
  await page.getByRole("button", { name: "Withdraw miss" }).waitFor();
  await page.getByRole("button", { name: "Start the season" }).waitFor();
});
