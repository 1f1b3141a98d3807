// Folder counts that leave hidden mail out. Any folder may hold a copy of hidden mail, and only
// listing it tells, so a count that would take too long is unknown rather than wrong.

import { allOf, isVisible } from "../mailbox/entries.js";
import { unreadIn } from "../mailbox/matching.js";
import { settings } from "./settings.js";
import { anythingHidden, ledger } from "./visibility.js";

/** @typedef {{total: number | null, unread: number | null}} Counts */

/** About three seconds of listing for one call. */
const MAX_LISTED = 5_000;
/** @type {Map<string, {of: string, counts: Counts}>} */
const remembered = new Map();

/** For the folders of one call, which share one allowance. */
export function visibleCounter() {
  let allowance = MAX_LISTED;
  const afford = (/** @type {number | null} */ cost) => {
    if (cost === null || cost > allowance) return false;
    allowance -= cost;
    return true;
  };
  /** @param {string} folderId @param {Counts} all @returns {Promise<Counts>} */
  return async (folderId, all) => {
    if (!anythingHidden() || all.total === 0) return all;
    const of = JSON.stringify([all, settings().revision, ledger.size]);
    const known = remembered.get(folderId);
    if (known?.of === of) return known.counts;
    if (afford(all.total)) {
      const visible = (await allOf(await messenger.messages.list(folderId))).filter(isVisible);
      const counts = { total: visible.length, unread: visible.filter((it) => !it.read).length };
      remembered.set(folderId, { of, counts });
      return counts;
    }
    if (!afford(all.unread)) return { total: null, unread: null };
    const unread = await unreadIn(folderId);
    return { total: null, unread: unread.filter(isVisible).length };
  };
}
