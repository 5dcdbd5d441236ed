// A Crazy Eights bot with a memory: it plays the suit in which an opponent last had to draw.
//
//   parlor arena eights "cmd:node examples/bot.mjs" random

import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

/**
 * @param {string[]} legal
 * @param {string} lacking the suit that an opponent seems to be out of
 * @returns {string}
 */
function choose(legal, lacking) {
  const plays = legal.filter((move) => move !== "draw" && move !== "pass");
  const plain = plays.filter((move) => !move.startsWith("8"));
  const choices = plain.length > 0 ? plain : plays;
  // The last letter of a move is the suit to follow after it: C for both QC and 8H:C.
  return choices.find((move) => move.at(-1) === lacking) ?? choices[0] ?? legal[0];
}

let table = "";
let lacking = "";
for await (const line of createInterface({ input: stdin })) {
  const state = JSON.parse(line);
  if (state.table !== table) [table, lacking] = [state.table, ""];
  if (state.last?.move === "draw" && state.last.seat !== state.you) lacking = state.view.suit;
  if (state.legal.length > 0) stdout.write(`${choose(state.legal, lacking)}\n`);
}
