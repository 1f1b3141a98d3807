// Moves messages and sees that they moved. Thunderbird can report success for nothing, and tells
// of a move only some time after it has reported it.

import { wordsOf } from "../bridge/refusal.js";
import { onChanges } from "../mailbox/changes.js";
import { referenceOf } from "../mailbox/entries.js";
import { likenessOf, likenessOfHeader } from "../mailbox/likeness.js";
import { listAll } from "../mailbox/listing.js";
import { locateAny } from "../mailbox/locate.js";
import { pause } from "../timing/deadline.js";
import { answered, NoAnswer, readAccounts } from "./accounts.js";

/**
 * @typedef {import("../mailbox/entries.js").Header} Header
 * @typedef {import("../mailbox/entries.js").Reference} Reference
 * @typedef {{outcome: "done", landed: Reference}
 *   | {outcome: "failed" | "unconfirmed", reason: string, cause?: string}} Moved
 */

/** For word of the move to come, counted from the last word. */
const EVENTS_MS = 3_000;
/** For a server to list the messages in their new folder. */
const ARRIVAL_MS = 10_000;
const POLL_MS = 20;

/** What a folder holds that is like these. @param {string} folderId @param {Reference[]} references */
export async function alikeIn(folderId, references) {
  const dates = references.map(({ date }) => date);
  const headers = await listAll(folderId, {
    after: Math.min(...dates),
    before: Math.max(...dates),
  });
  return Map.groupBy(headers, likenessOfHeader);
}

/** @param {Map<unknown, unknown>} heard @param {number} expected */
async function eventsCame(heard, expected) {
  let size = 0;
  for (let since = performance.now(); performance.now() - since < EVENTS_MS; ) {
    if (heard.size >= expected) return;
    if (heard.size > size) [size, since] = [heard.size, performance.now()];
    await pause(POLL_MS);
  }
}

/**
 * For those that no event told of: look at both ends.
 * @param {Reference[]} silent @param {string} folderId @param {Moved} stayed
 * @returns {Promise<Moved[]>}
 */
async function lookFor(silent, folderId, stayed) {
  const deadline = performance.now() + (stayed.outcome === "failed" ? 0 : ARRIVAL_MS);
  for (;;) {
    const [sources, arrivals] = await Promise.all([locateAny(silent), alikeIn(folderId, silent)]);
    const results = silent.map((reference, at) => {
      if (sources[at] !== "not_found") return stayed;
      const header = arrivals.get(likenessOf(reference))?.pop();
      return /** @type {Moved} */ (
        header
          ? { outcome: "done", landed: referenceOf(header) }
          : { outcome: "unconfirmed", reason: "notSeen" }
      );
    });
    if (results.every(({ outcome }) => outcome === "done")) return results;
    if (performance.now() >= deadline) return results;
    await pause(500);
  }
}

/**
 * Rejects with NoAnswer if Thunderbird never says; the move may then still happen.
 * @param {Header[]} headers Of one folder.
 * @param {string} folderId
 * @returns {Promise<Moved[]>}
 */
export async function move(headers, folderId) {
  const sources = headers.map(referenceOf);
  const numbers = headers.map(({ id }) => id);
  const ours = new Set(numbers);
  /** @type {Map<number, Reference>} */
  const landed = new Map();
  const stop = onChanges((changes) => {
    for (const change of changes) {
      if (change.kind !== "moved" || change.message.folderId !== folderId) continue;
      const { accountId, messageId, date, size, number, run } = change.message;
      const reference = { accountId, folderId, messageId, date, size, number, run };
      if (ours.has(change.from.number ?? -1)) landed.set(change.from.number ?? -1, reference);
    }
  });
  /** @type {Moved} */
  let stayed = { outcome: "unconfirmed", reason: "notSeen" };
  try {
    await answered(messenger.messages.move(numbers, folderId));
    await eventsCame(landed, numbers.length);
  } catch (error) {
    if (error instanceof NoAnswer) throw error;
    // A server that dropped the connection may have made the move all the same.
    const remote = (await readAccounts()).get(sources[0].accountId)?.remote;
    stayed = {
      outcome: remote ? "unconfirmed" : "failed",
      reason: "thunderbird",
      cause: wordsOf(error),
    };
  } finally {
    stop();
  }
  const silent = sources.filter((_, at) => !landed.has(numbers[at]));
  const looked = silent.length ? await lookFor(silent, folderId, stayed) : [];
  return numbers.map((number) => {
    const reference = landed.get(number);
    return reference ? { outcome: "done", landed: reference } : (looked.shift() ?? stayed);
  });
}
