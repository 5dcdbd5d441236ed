// Seasons, ratings and profiles.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, audit, codeOf, follow, playOut, press, sees, shows, visitor } from "./support/browser.js";
import { Server } from "./support/server.js";

const standings = (page) =>
  page
    .getByRole("table", { name: "Standings" })
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ")));

test("a teacher opens a season and follows it, while a pupil plays it against a TCP player", async (t) => {
  const server = await Server.start(t);
  const teacher = await visitor(t, `${server.url}/seasons`, "teacher");
  await press(teacher, "New season");
  await teacher.getByLabel("Name of the season").fill("Class <4b>");
  await teacher.getByLabel("Tic-tac-toe").check();
  await teacher.getByLabel("I play too").uncheck();
  await audit(teacher);
  await press(teacher, "Open the season");
  const link = await teacher.getByLabel("Link to this season").inputValue();
  const season = codeOf(teacher);

  const pupil = await visitor(t, link, "bea", PHONE);
  await press(pupil, "Enter the season");
  const ann = await server.player("ann");
  await ann.ask("join_season", { season });
  await teacher.getByRole("button", { name: "Withdraw ann" }).waitFor();
  await teacher.getByRole("button", { name: "Withdraw bea" }).waitFor();
  await press(teacher, "Start the season");

  for (const round of [1, 2]) {
    const { table } = await ann.until(() => [...ann.states.values()].find((state) => state.season?.round === round));
    await ann.ask("join", { table });
    await sees(pupil, `Class <4b>, round ${round}: you play ann`);
    assert.match(await pupil.title(), /Your game is ready/);
    await press(pupil, "Ready");
    await sees(teacher, `Round ${round} of 2`);
    await follow(teacher, "Watch");
    await shows(teacher, 0);
    // Both take the first free square, so the home player wins.
    await playOut(pupil, ann, table);
    await follow(teacher, "Back to the season");
    await follow(pupil, "Back to the season");
  }

  await sees(teacher, "Won by ann, bea");
  assert.deepEqual(await standings(teacher), ["1 ann 2 1 0 1 3", "1 bea 2 1 0 1 3"]);
  const download = teacher.waitForEvent("download");
  await follow(teacher, "Download CSV");
  const sheet = (await (await (await download).createReadStream()).toArray()).join("");
  assert.match(sheet, /round,date,home,away,home_score,away_score[^]*bea,ann,1,0/);
  await sees(pupil, "Won by");
  await audit(pupil);

  await follow(pupil, "Leaders");
  await follow(pupil, "Tic-tac-toe");
  await pupil.getByRole("row", { name: /ann 2 1\d\d\d\?/ }).waitFor();
  await audit(pupil);
  await follow(pupil, "ann");
  await sees(pupil, "1 won · 0 drawn · 1 lost");
  await pupil.getByRole("img", { name: /^Rating over 2 games/ }).waitFor();
  await audit(pupil);
  await follow(pupil, "Replay");
  await shows(pupil, 0);
  await audit(pupil);

  await follow(teacher, "Printable page");
  await teacher.waitForURL(/html$/);
  assert.match(await teacher.locator("h1").textContent(), /Class <4b>/);
});

test("withdrawing an absentee turns their fixtures into walkovers", async (t) => {
  const server = await Server.start(t);
  const page = await visitor(t, `${server.url}/seasons`, "teacher", PHONE);
  await press(page, "New season");
  await page.getByLabel("Name of the season").fill("Winter");
  await page.getByText("Bots and points").click();
  await page.getByLabel("Greedy bots").fill("1");
  await page.getByLabel("Points for a win").fill("2");
  await page.getByLabel("I play too").uncheck();
  await press(page, "Open the season");
  await page.getByRole("main").getByLabel("Time for a round").selectOption("1 day");
  await sees(page, "Open to enter");

  const ann = await server.player("ann");
  await ann.ask("join_season", { season: codeOf(page) });
  await press(page, "Start the season");
  await sees(page, /Round 1 of 2, (24 hours|1 day) left/);
  await press(page, "Withdraw ann");
  await press(page, "Withdraw");
  await sees(page, "Won by greedy");
  await sees(page, "walkover");
  assert.deepEqual(await standings(page), ["1 greedy 2 2 0 0 4", "2 ann 2 0 0 2 0"]);
  await follow(page, "Seasons");
  await sees(page, "finished");
  await audit(page);
});

test("the organiser can cancel a season, or end it early", async (t) => {
  const server = await Server.start(t);
  const page = await visitor(t, `${server.url}/seasons`, "teacher");
  const ann = await server.player("ann");
  for (const [verb, verdict] of [
    ["Cancel", "Cancelled"],
    ["End", "Ended early"],
  ]) {
    await follow(page, "Seasons");
    await press(page, "New season");
    await page.getByLabel("Name of the season").fill("Winter");
    await press(page, "Open the season");
    await sees(page, "Open to enter");
    await ann.ask("join_season", { season: codeOf(page) });
    if (verb === "End") await press(page, "Start the season");
    await press(page, `${verb} the season`);
    await press(page, `${verb} it`);
    await sees(page, verdict);
  }
});
