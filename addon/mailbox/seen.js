// The headers that Thunderbird has handed over in this run, until an event says that they changed.
// Asking for one again costs twice what listing it did, which is most of the time that planning a
// large request or filling the index would take. Nothing is changed on the word of these alone.

import { settings } from "../privacy/settings.js";

/** @typedef {import("./entries.js").Header} Header */

/** Bounds the memory. Headers beyond it are asked for again. */
const MAX_HEADERS = 120_000;

/** @type {Map<number, Header>} */
const headers = new Map();
/** A page of a listing may be older than an event that has already come. @type {Set<number>} */
const changed = new Set();
/** @type {Map<string | undefined, Header["folder"]>} Each header comes with a copy of its own. */
const folders = new Map();

/** @param {Header[]} some */
export function remember(some) {
  for (const header of some) {
    if (headers.size >= MAX_HEADERS) return;
    if (changed.has(header.id)) continue;
    if (!folders.has(header.folder?.id)) folders.set(header.folder?.id, header.folder);
    headers.set(header.id, { ...header, folder: folders.get(header.folder?.id) });
  }
}

/** Where a tag hides mail, only Thunderbird's present word will do. @param {number} number */
export function recall(number) {
  return settings().hiddenTags.length ? undefined : headers.get(number);
}

/** @param {import("./changes.js").Change[]} changes */
export function forget(changes) {
  for (const change of changes) {
    const { number } = "from" in change ? change.from : "message" in change ? change.message : {};
    if (number !== undefined) {
      headers.delete(number);
      changed.add(number);
    }
    if ((change.kind === "folder" && change.previousId) || changed.size > MAX_HEADERS) {
      for (const kept of [headers, changed, folders]) kept.clear();
    }
  }
}
