// The dialog that opens a season.

/** @import { Session } from "../net/session.js" */
/** @import { GameInfo, Options } from "../protocol.js" */
import { h } from "../lib/dom.js";
import { explain } from "../lib/notify.js";
import { go, paths } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { capital, duration } from "../lib/words.js";
import { openDialog } from "./dialog.js";
import { checkbox, dropdown, form, numberBox, problem, segments, setting, submitButton, textField } from "./forms.js";
import { adapted, given, optionFields } from "./options.js";

const DEADLINES = [0, 300, 600, 1800, 3600, 86_400, 259_200, 604_800];
const LONGEST_NAME = 60;
const MOST_OF_A_BOT = 32;

/**
 * @param {number} seconds
 * @param {(seconds: number) => void} change
 */
export function deadlineSetting(seconds, change) {
  const offered = [...new Set([...DEADLINES, seconds])].sort((a, b) => a - b);
  const choices = offered.map((each) => /** @type {[number, string]} */ ([each, each ? duration(each) : "No limit"]));
  return setting(
    "Time for a round",
    "After it, an absent player loses by walkover.",
    dropdown(choices, seconds, change),
  );
}

/**
 * A fixture is one game, and always has a clock.
 * @param {GameInfo} info
 */
const forFixtures = (info) => adapted(info, { match_to: null, clock: { min: 1 } });

/** @param {Session} session */
export function newSeason(session) {
  const choice = {
    game: session.games[0].game,
    play: true,
    listed: true,
    deadline: 0,
    points: /** @type {(number | undefined)[]} */ ([3, 1, 0]),
    bots: /** @type {Record<string, number | undefined>} */ ({}),
    options: /** @type {Options} */ ({}),
    ...recall("season", {}),
  };
  let trouble = "";

  openDialog("New season", ({ redraw }) => {
    const info = forFixtures(session.game(choice.game) ?? session.games[0]);

    /** @param {Partial<typeof choice>} change */
    function choose(change) {
      Object.assign(choice, change);
      redraw();
    }

    /** @param {(field: string) => string} value */
    async function create(value) {
      try {
        const { season } = await session.ask("create_season", {
          name: value("title"),
          game: info.game,
          bots: info.bots.flatMap((bot) => Array(choice.bots[bot] ?? 0).fill(bot)),
          play: choice.play,
          // So that a forgotten tab forfeits nothing.
          ready_check: true,
          points: choice.points.map(Number),
          deadline: choice.deadline,
          options: given(info, choice.options),
          private: !choice.listed,
        });
        remember("season", choice);
        go(paths.season(season));
      } catch (error) {
        trouble = explain(error);
        redraw();
      }
    }

    const botField = (/** @type {string} */ bot) => {
      const box = { value: choice.bots[bot], min: 0, max: MOST_OF_A_BOT, placeholder: "0" };
      return setting(
        `${capital(bot)} bots`,
        "",
        numberBox(box, (many) => choose({ bots: { ...choice.bots, [bot]: many } })),
      );
    };
    const pointsFields = ["win", "draw", "loss"].map((outcome, index) => {
      const box = { value: choice.points[index], min: 0, max: 100, required: true };
      return setting(
        `Points for a ${outcome}`,
        "",
        numberBox(box, (points) => choose({ points: choice.points.with(index, points) })),
      );
    });

    return form(
      "form",
      create,
      textField("Name of the season", { name: "title", required: true, maxlength: LONGEST_NAME, autofocus: true }),
      segments(
        "Game",
        session.games.map(({ game, title }) => [game, title]),
        info.game,
        (game) => choose({ game }),
      ),
      optionFields(info, choice.options, (options) => choose({ options })),
      h("details", { key: "more" }, h("summary", null, "Bots and points"), info.bots.map(botField), pointsFields),
      deadlineSetting(choice.deadline, (deadline) => choose({ deadline })),
      setting(
        "I play too",
        "Otherwise you only organise.",
        checkbox(choice.play, (play) => choose({ play })),
      ),
      setting(
        "Show in the list",
        "Otherwise only those with the link find it.",
        checkbox(choice.listed, (listed) => choose({ listed })),
      ),
      problem(trouble),
      h("footer", null, submitButton("Open the season")),
    );
  });
}
