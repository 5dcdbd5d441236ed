// The dialog that challenges a player by name.

/** @import { Session } from "../net/session.js" */
/** @import { Options } from "../protocol.js" */
import { GAMES } from "../games/all.js";
import { navigate, paths } from "../lib/router.js";
import { openFormDialog } from "./dialog.js";
import { VERBATIM, radioGroup, textField, toggle } from "./forms.js";
import { nonDefaultOptions, optionFields } from "./options.js";

/**
 * @param {Session} session
 * @param {string} [name] asked for if it is not given
 */
export function newChallenge(session, name) {
  const games = session.games.filter(({ game }) => game in GAMES);
  const choice = { info: games[0], options: /** @type {Options} */ ({}), rated: true };

  /** @param {(field: string) => string} value */
  async function send(value) {
    const { table } = await session.ask("challenge", {
      name: name ?? value("player"),
      game: choice.info.game,
      options: nonDefaultOptions(choice.info, choice.options),
      rated: choice.rated,
    });
    navigate(paths.table(table));
  }

  const labels = { title: `Challenge ${name ?? "a player"}`, action: "Send the challenge", autofocus: !!name };
  openFormDialog(labels, choice, send, (choose) => [
    !name && textField("Name of the player", { ...VERBATIM, name: "player", autofocus: true }),
    radioGroup(
      "Game",
      games.map((info) => [info, info.title]),
      choice.info,
      (info) => choose({ info, options: {} }),
    ),
    optionFields(choice.info, choice.options, (options) => choose({ options })),
    toggle("Rated", "Otherwise it is casual, as it always is with house rules.", choice.rated, (rated) =>
      choose({ rated }),
    ),
  ]);
}
