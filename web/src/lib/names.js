// Names as they are shown. Two seats can hold the same built-in bot, and the server gives both its name.

/**
 * Makes a table's names all different: the second `greedy` is `greedy-2`, as in the terminal.
 * @param {string[]} names in the order of the seats
 * @param {boolean[]} [isBot] by seat. A player who is older than a bot of that name keeps it.
 */
export function distinctNames(names, isBot = []) {
  // Counting starts at a player whose name is unique, so that a bot keeps its number when the seats rotate.
  const [anchor] = names.filter((name) => names.indexOf(name) === names.lastIndexOf(name)).sort();
  const place = (/** @type {number} */ seat) =>
    ((seat - Math.max(names.indexOf(anchor), 0) + names.length) % names.length) + (isBot[seat] ? names.length : 0);
  return names.map((name, seat) => {
    const earlier = names.filter((other, otherSeat) => other === name && place(otherSeat) < place(seat)).length;
    const free = names.map((_, step) => `${name}-${step + 2}`).filter((numbered) => !names.includes(numbered));
    return [name, ...free][earlier];
  });
}

/**
 * @template {{ players: { name: string, built_in?: string | null }[] }} T
 * @param {T} table a state, or a row of the lobby
 * @returns {T}
 */
export function withDistinctNames(table) {
  const names = distinctNames(
    table.players.map(({ name }) => name),
    table.players.map(({ built_in }) => !!built_in),
  );
  return { ...table, players: table.players.map((player, seat) => ({ ...player, name: names[seat] })) };
}
