// The dialog that opens a season.

/** @import { Session } from "../net/session.js" */
/** @import { GameInfo, Options } from "../protocol.js" */
import { h } from "../lib/dom.js";
import { navigate, paths } from "../lib/router.js";
import { capitalize, duration } from "../lib/text.js";
import { openFormDialog } from "./dialog.js";
import { dropdown, numberInput, radioGroup, setting, textField, toggle } from "./forms.js";
import { withOverrides, nonDefaultOptions, optionFields } from "./options.js";

const DEADLINES = [0, 300, 600, 1800, 3600, 86_400, 259_200, 604_800];
const WALKOVERS = [0, 15, 60, 300, 900, 3600, 86_400];
const MAX_GAMES = 100;
const MAX_NAME_LENGTH = 60;
const MAX_PER_BOT = 32;

/**
 * @param {number[]} usual the seconds on offer, beside those that are chosen
 * @param {number} seconds
 * @param {(seconds: number) => void} change
 */
function timeDropdown(usual, seconds, change) {
  const offered = [...new Set([...usual, seconds])].sort((a, b) => a - b);
  const choices = offered.map((each) => /** @type {[number, string]} */ ([each, each ? duration(each) : "No limit"]));
  return dropdown(choices, seconds, change);
}

/**
 * @param {number} seconds
 * @param {(seconds: number) => void} change
 */
export const deadlineSetting = (seconds, change, help = "After it, an absent player loses by walkover.") =>
  setting("Time for a round", help, timeDropdown(DEADLINES, seconds, change));

/**
 * A fixture is never a match to points, and always has a clock.
 * @param {GameInfo} info
 */
const forFixtures = (info) => withOverrides(info, { match_to: null, clock: { min: 1 } });

/**
 * Seasons are opened seldom, so the form starts afresh each time: part of it is folded away, and would carry over unseen.
 * @param {Session} session
 */
export function newSeason(session) {
  const choice = {
    game: session.games[0].game,
    play: true,
    listed: true,
    legs: 2,
    games: /** @type {number | undefined} */ (1),
    deadline: 0,
    walkover: 0,
    points: /** @type {(number | undefined)[]} */ ([3, 1, 0]),
    bots: /** @type {Record<string, number | undefined>} */ ({}),
    options: /** @type {Options} */ ({}),
  };
  const chosenGame = () => forFixtures(session.game(choice.game) ?? session.games[0]);

  /** @param {(field: string) => string} value */
  async function create(value) {
    const info = chosenGame();
    const { season } = await session.ask("create_season", {
      name: value("title"),
      game: info.game,
      bots: info.bots.flatMap((bot) => Array(choice.bots[bot] ?? 0).fill(bot)),
      play: choice.play,
      // So that a forgotten tab forfeits nothing.
      ready_check: true,
      points: choice.points.map(Number),
      legs: choice.legs,
      games: choice.games,
      deadline: choice.deadline,
      walkover_after: choice.walkover,
      options: nonDefaultOptions(info, choice.options),
      private: !choice.listed,
    });
    navigate(paths.season(season));
  }

  openFormDialog({ title: "New season", action: "Open the season" }, choice, create, (choose) => {
    const info = chosenGame();
    const botField = (/** @type {string} */ bot) => {
      const box = { value: choice.bots[bot], min: 0, max: MAX_PER_BOT, placeholder: "0" };
      return setting(
        `${capitalize(bot)} bots`,
        "",
        numberInput(box, (many) => choose({ bots: { ...choice.bots, [bot]: many } })),
      );
    };
    const pointsFields = ["win", "draw", "loss"].map((outcome, index) => {
      const box = { value: choice.points[index], min: 0, max: 100, required: true };
      return setting(
        `Points for a ${outcome}`,
        "",
        numberInput(box, (points) => choose({ points: choice.points.with(index, points) })),
      );
    });

    return [
      textField("Name of the season", { name: "title", required: true, maxlength: MAX_NAME_LENGTH, autofocus: true }),
      radioGroup(
        "Game",
        session.games.map(({ game, title }) => [game, title]),
        info.game,
        (game) => choose({ game }),
      ),
      optionFields(info, choice.options, (options) => choose({ options })),
      h("details", { key: "more" }, h("summary", null, "Bots and points"), info.bots.map(botField), pointsFields),
      toggle("Home and away", "Otherwise each pair meets once.", choice.legs === 2, (both) =>
        choose({ legs: both ? 2 : 1 }),
      ),
      setting(
        "Games in a fixture",
        "The side that wins more of them gets the points.",
        numberInput({ value: choice.games, min: 1, max: MAX_GAMES, required: true }, (games) => choose({ games })),
      ),
      deadlineSetting(choice.deadline, (deadline) => choose({ deadline })),
      setting(
        "Walkover after",
        "A player who is away for so long while their fixture is due loses it.",
        timeDropdown(WALKOVERS, choice.walkover, (walkover) => choose({ walkover })),
      ),
      toggle("I play too", "Otherwise you only organise.", choice.play, (play) => choose({ play })),
      toggle("Show in the list", "Otherwise only those with the link find it.", choice.listed, (listed) =>
        choose({ listed }),
      ),
    ];
  });
}
