// Names, devices and chat.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PHONE,
  audit,
  confirm,
  followLink,
  newTab,
  press,
  waitForText,
  waitForSeq,
  newPlayerTab,
} from "./support/browser.js";
import { Server } from "./support/server.js";

test("the first load is small, all from this server, within its default rate, and asks for a name before any socket answers", async (t) => {
  const server = await Server.start(t, { "--rate-limit": 50 });
  const page = await newTab(t, PHONE);
  await page.routeWebSocket(/ws$/, () => {});
  await page.goto(`${server.url}/t/K3X9Q7MD`);
  await page.getByLabel("Your name").waitFor();
  const loads = await page.evaluate(() =>
    performance.getEntries().flatMap(({ name, transferSize }) => (transferSize ? [{ name, transferSize }] : [])),
  );
  const bytes = loads.reduce((sum, { transferSize }) => sum + transferSize, 0);
  t.diagnostic(`${bytes} bytes in ${loads.length} requests`);
  assert(bytes > 10_000 && bytes < 100 * 1024, `${bytes} bytes`);
  assert(loads.every(({ name }) => name.startsWith(server.url)));
  await audit(page);
});

test("a name that is taken or malformed gets the reason, and a free one is offered", async (t) => {
  const server = await Server.start(t);
  await server.player("ann");
  const page = await newTab(t);
  await page.goto(server.url);
  await page.getByLabel("Your name").fill("<b>ann</b>");
  await press(page, "Come in");
  await page
    .getByRole("alert")
    .getByText(/letters/)
    .waitFor();
  await page.getByLabel("Your name").fill("Ann");
  await press(page, "Come in");
  await page.getByRole("button", { name: /^Be Ann/i }).click();
  await waitForText(page, "Play with friends");
});

test("a server that asks for an invitation is given one", async (t) => {
  const server = await Server.start(t, { "--invitation": "open-sesame" });
  const page = await newTab(t);
  await page.goto(server.url);
  await page.getByLabel("Your name").fill("bea");
  await page.getByLabel("Invitation").fill("let-me-in");
  await press(page, "Come in");
  await page
    .getByRole("alert")
    .getByText(/invitation/)
    .waitFor();
  await page.getByLabel("Invitation").fill("open-sesame");
  await press(page, "Come in");
  await waitForText(page, "Play with friends");
});

test("a link code or a token makes a browser an existing player, and no address holds either", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "ttt", bots: ["random"] });
  const link = async () => (await ann.ask("link")).code;
  for (const typed of [
    link,
    async () => (await link()).toLowerCase().replace(/..../, "$& "),
    () => `ann ${ann.token}`,
  ]) {
    const page = await newTab(t);
    const addresses = [];
    page.on("request", (request) => addresses.push(request.url()));
    page.on("websocket", (socket) => addresses.push(socket.url()));
    await page.goto(`${server.url}/t/${table}`);
    await page.getByText("I already play here").click();
    await page.getByLabel("Link code or token").fill(await typed());
    await press(page, "Continue");
    await waitForText(page, "Your turn");
    assert.deepEqual(
      addresses.filter((address) => address.includes("?") || address.includes(ann.token)),
      [],
    );
  }
});

test("settings rename the player, keep the theme and give a link code", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/settings`, "bea", PHONE);
  await page.getByLabel("Your name").fill("a-name-of-twenty-four-ch");
  await press(page, "Rename");
  await waitForText(page, "Your name is changed");
  await press(page, "Get a link code");
  const other = await server.player("cy");
  const linked = await other.ask("redeem", { code: await page.locator(".secret").textContent() });
  assert.equal(linked.name, "a-name-of-twenty-four-ch");
  await audit(page);

  await page.emulateMedia({ colorScheme: "light" });
  await page.getByLabel("Dark").check();
  await page.reload();
  await followLink(page, "a-name-of-twenty-four-ch");
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});

test("a second tab learns of a new name", async (t) => {
  const server = await Server.start(t);
  const page = await newPlayerTab(t, `${server.url}/settings`, "bea");
  const second = await page.context().newPage();
  await second.goto(`${server.url}/seasons`);
  await press(second, "New season");
  await second.getByLabel("Name of the season").fill("Winter");
  await press(second, "Open the season");
  await waitForText(second, "Open to enter");

  await page.getByLabel("Your name").fill("beatrice");
  await press(page, "Rename");
  await second.getByRole("navigation").getByText("beatrice").waitFor();
  await waitForText(second, "organised by beatrice");
  await second.getByRole("button", { name: "Start the season" }).waitFor();
});

test("lines of chat follow their sender's new name, and so does Mute", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "ttt" });
  await ann.ask("chat", { table, text: "hello" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await waitForSeq(page, 0);
  await page.getByLabel("Message", { exact: true }).fill("hi");
  await press(page, "Send");
  await ann.until(() => ann.chat[1]);
  await ann.ask("rename", { name: "anna" });
  await page.getByRole("button", { name: "Mute anna" }).waitFor();

  await ann.ask("leave", { table });
  const second = await page.context().newPage();
  await second.goto(`${server.url}/settings`);
  await second.getByLabel("Your name").fill("beatrice");
  await press(second, "Rename");
  await page.getByRole("log").getByText("beatrice").waitFor();
  assert.equal(await page.getByRole("log").getByRole("button").count(), 1);
});

test("a link code replaces the browser's player only when that is confirmed", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const page = await newPlayerTab(t, `${server.url}/settings`, "bea");
  await page.getByLabel("Link code", { exact: true }).fill((await ann.ask("link")).code);
  await press(page, "Link");
  await waitForText(page, "bea is deleted");
  await confirm(page, "Go back");
  assert.equal((await ann.ask("profile", { name: "bea" })).name, "bea");
  await press(page, "Link");
  await confirm(page, "Replace");
  await waitForText(page, "You are now ann");
});

test("markup in chat stays text, and a muted player is not heard", async (t) => {
  const server = await Server.start(t);
  const ann = await server.player("ann");
  const table = await ann.create({ game: "ttt" });
  const page = await newPlayerTab(t, `${server.url}/t/${table}`, "bea");
  await waitForSeq(page, 0);
  const markup = `<img src=x onerror="document.title='x'"><script>alert(1)</script> &amp; <b>bold</b>`;
  await ann.ask("chat", { table, text: markup });
  const log = page.getByRole("log");
  await log.getByText(markup).waitFor();
  assert.equal(await log.locator("img, script").count(), 0);

  await page.keyboard.press("t");
  await page.keyboard.type("half a thou");
  await ann.move(await ann.at(table, 0));
  await waitForSeq(page, 1);
  await page.keyboard.type("ght, 5 <i>");
  await page.keyboard.press("Enter");
  assert.equal((await ann.until(() => ann.chat.find(({ from }) => from === "bea"))).text, "half a thought, 5 <i>");

  await press(page, "Mute ann");
  await waitForText(page, "ann is muted");
  await ann.ask("chat", { table, text: "still there?" });
  await ann.ask("leave", { table });
  await waitForText(page, "You win");
  assert.doesNotMatch(await log.textContent(), /ann/);
  await followLink(page, "bea");
  await press(page, "Unmute ann");
  await waitForText(page, "Nobody. You can mute");
});
