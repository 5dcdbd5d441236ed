// What follows from a table's state.

/** @import { Chat, State } from "../protocol.js" */

/**
 * Whether the player has a seat at an unfinished table, and has not resigned.
 * @param {State} state
 */
export const isInGame = ({ players, you, status }) => you !== null && status !== "over" && !players[you].resigned;

/**
 * The first of the tables that follow each other by rematches and deals. They have one chat.
 * @param {State | Chat} message
 */
export const seriesOf = ({ origin, table }) => origin ?? table;

/**
 * The table at which the match goes on. After a deal that was closed it does not: `next` is then a rematch.
 * @param {State} state
 */
export const nextDeal = ({ match, next, result }) =>
  next && match?.winners.length === 0 && result?.reason !== "closed" ? next : null;
