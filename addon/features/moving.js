// Moves mail for the person's own features, and looks that it happened: Thunderbird can report
// success for nothing, and waits for ever on a server that is down.

import { dateOf } from "../mailbox/entries.js";
import { likenessOfHeader } from "../mailbox/likeness.js";
import { listAll } from "../mailbox/listing.js";
import { LATE, pause, within } from "../timing/deadline.js";
import { Problem } from "./problem.js";

/** @typedef {import("../mailbox/entries.js").Header} Header */

export const SERVER_MS = 30_000;
const POLL_MS = 200;

/**
 * @template T
 * @param {() => Promise<T | false | undefined>} look
 * @returns {Promise<T | undefined>} Undefined if it gave nothing in time.
 */
export async function eventually(look) {
  const deadline = performance.now() + SERVER_MS;
  do {
    const found = await look();
    if (found) return found;
    await pause(POLL_MS);
  } while (performance.now() < deadline);
  return undefined;
}

/** @param {Header[]} headers @param {string} folderId @returns {Promise<Header[]>} As they are there. */
export async function moveAll(headers, folderId) {
  const ids = headers.map(({ id }) => id);
  if ((await within(messenger.messages.move(ids, folderId), SERVER_MS)) === LATE) {
    throw new Problem("moveUnconfirmed");
  }
  const wanted = new Set(headers.map(likenessOfHeader));
  const dates = headers.map(dateOf).sort((a, b) => a - b);
  const landed = await eventually(async () => {
    const near = await listAll(folderId, { after: dates[0], before: dates.at(-1) });
    const found = near.filter((header) => wanted.has(likenessOfHeader(header)));
    return new Set(found.map(likenessOfHeader)).size === wanted.size && found;
  });
  if (!landed) throw new Problem("moveUnconfirmed");
  return landed;
}
