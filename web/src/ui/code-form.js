// A field for a code that someone has read out. A whole link does as well.

/** @import { Session } from "../net/session.js" */
import { showError, toast } from "../lib/notify.js";
import { navigate, paths, readCode } from "../lib/router.js";
import { refusedAs } from "../net/socket.js";
import { VERBATIM, inlineForm } from "./forms.js";

/** @type {Record<string, (code: string) => string>} */
const LINKS = { t: paths.table, r: paths.replay, s: paths.season };

/**
 * @param {Session} session
 * @param {"table" | "season"} kind what is asked for. The other kind's codes look the same, and are tried second.
 */
export function codeForm(session, kind) {
  /** @param {string} code */
  async function open(code) {
    const lookUp = {
      table: () => session.ask("watch", { table: code }),
      season: () => session.ask("season", { season: code, round: "current" }),
    };
    for (const each of /** @type {const} */ ([kind, kind === "table" ? "season" : "table"])) {
      try {
        await lookUp[each]();
        return navigate(paths[each](code));
      } catch (error) {
        if (!refusedAs(error, "not_found")) return showError(error);
      }
    }
    toast("No table or season has that code.");
  }

  /** @param {string} typed */
  function follow(typed) {
    const link = typed.match(/.*\/([trs])\/([^/?#]+)/i);
    return link ? navigate(LINKS[link[1].toLowerCase()](readCode(link[2]))) : open(readCode(typed));
  }
  const input = { ...VERBATIM, name: "code", placeholder: `Have a ${kind}’s code?`, "aria-label": `A ${kind}’s code` };
  return inlineForm("Go", input, follow);
}
