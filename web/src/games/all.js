// Every game that this client can draw, by its name on the wire.

import { eights } from "./eights/game.js";
import { ttt } from "./ttt/game.js";

/** @type {Record<string, import("./game.js").Game<any>>} */
export const GAMES = { eights, ttt };
