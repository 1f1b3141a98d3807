// Moves the items of a stored list through a table of states. No I/O.

/** @typedef {Record<string, Record<string, string>>} Table State, then event, gives the next state. */

/**
 * An item whose state has no such event stays as it is. One whose next state has no row leaves.
 * @template {{id: string, state: string}} T
 * @param {Table} table
 * @param {readonly T[]} items
 * @param {readonly string[]} ids
 * @param {string} event
 * @returns {readonly T[]} `items` itself if none moved.
 */
export function advance(table, items, ids, event) {
  const wanted = new Set(ids);
  const next = (/** @type {T} */ item) => wanted.has(item.id) && table[item.state][event];
  if (!items.some(next)) return items;
  return items.flatMap((item) => {
    const state = next(item);
    if (!state) return [item];
    return state in table ? [{ ...item, state }] : [];
  });
}
