// The dialog that opens a table. It starts from the last choice for that game.

/** @import { Session } from "../net/session.js" */
/** @import { GameInfo, Options } from "../protocol.js" */
import { h } from "../lib/dom.js";
import { explain } from "../lib/notify.js";
import { go, paths } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { capital } from "../lib/words.js";
import { openDialog } from "./dialog.js";
import { checkbox, form, problem, segments, setting, submitButton } from "./forms.js";
import { adapted, given, optionFields } from "./options.js";

/**
 * @param {Session} session
 * @param {GameInfo} game
 * @param {"bots" | "friends"} against
 */
export function newTable(session, game, against) {
  const alone = against === "bots";
  const info = alone ? adapted(game, { clock: { default: 0 } }) : game;
  const usual = {
    seats: info.min_seats,
    bot: "greedy",
    botsFirst: false,
    listed: true,
    options: /** @type {Options} */ ({}),
  };
  const choice = { ...usual, ...recall(`table/${info.game}`, {}) };
  if (!info.bots.includes(choice.bot)) choice.bot = info.bots[0];
  const sizes = Array.from({ length: info.max_seats - info.min_seats + 1 }, (_, more) => info.min_seats + more);
  let trouble = "";

  openDialog(`${info.title} ${alone ? "against the computer" : "with friends"}`, ({ redraw }) => {
    /** @param {Partial<typeof choice>} change */
    function choose(change) {
      Object.assign(choice, change);
      redraw();
    }

    async function create() {
      try {
        const { table } = await session.ask("create", {
          game: info.game,
          seats: choice.seats,
          bots: alone ? Array(choice.seats - 1).fill(choice.bot) : [],
          bots_first: alone && choice.botsFirst,
          options: given(info, choice.options),
          private: !choice.listed,
        });
        remember(`table/${info.game}`, choice);
        go(paths.table(table));
      } catch (error) {
        trouble = explain(error);
        redraw();
      }
    }

    return form(
      "form",
      create,
      sizes.length > 1 &&
        segments(
          "Players",
          sizes.map((size) => [size, String(size)]),
          choice.seats,
          (seats) => choose({ seats }),
        ),
      alone && [
        segments(
          "Opponent, weakest first",
          info.bots.map((bot) => [bot, capital(bot)]),
          choice.bot,
          (bot) => choose({ bot }),
        ),
        setting(
          "The computer begins",
          "",
          checkbox(choice.botsFirst, (botsFirst) => choose({ botsFirst })),
        ),
      ],
      optionFields(info, choice.options, (options) => choose({ options })),
      setting(
        "Show in the lobby",
        "Otherwise only those with the link find it.",
        checkbox(choice.listed, (listed) => choose({ listed })),
      ),
      problem(trouble),
      h("footer", null, submitButton(alone ? "Play" : "Open the table", { autofocus: true })),
    );
  });
}
