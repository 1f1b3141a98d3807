// What is known of each message while it is being moved, and what that comes to.

import { pause } from "../base/deadline.js";
import { copyKey, referenceOf } from "./messages.js";
import { looksOf, wantedWith } from "./recognising.js";

/**
 * @typedef {import("./messages.js").Header} Header
 * @typedef {import("./messages.js").Reference} Reference
 * @typedef {{outcome: "failed" | "unconfirmed", reason: string, cause?: string}} Stayed
 * @typedef {{outcome: "done", landed: Reference} | Stayed} Moved
 * @typedef {object} Journey One message's.
 * @property {Header} header As it was at the start.
 * @property {number} number A move that fails gives it a new one.
 * @property {Stayed} [fault] Why Thunderbird last said no.
 * @property {Reference} [landed]
 */

/** For word of the move to come, counted from the last word. */
const EVENTS_MS = 3_000;
const POLL_MS = 20;

/** @param {Journey[]} journeys */
export const underWay = (journeys) => journeys.filter(({ landed }) => !landed);

/** @param {Journey} journey */
export const wanted = ({ header, number }) =>
  wantedWith(looksOf(header), { ...referenceOf(header), number });

/** @param {Journey[]} journeys */
export async function eventsCame(journeys) {
  let left = journeys.length;
  for (let since = performance.now(); performance.now() - since < EVENTS_MS; ) {
    const now = underWay(journeys).length;
    if (!now) return;
    if (now < left) [left, since] = [now, performance.now()];
    await pause(POLL_MS);
  }
}

/**
 * Finds those that are gone among the mail at the other end. Gmail's All Mail goes on listing what
 * is moved from it to anywhere but a bin, so that need not be gone.
 * @param {Map<string, Header[]>} arrivals By `copyKey`. @param {Journey[]} gone @param {Journey[]} all
 * @param {string} goalId @param {import("./folders.js").Account["gmail"]} gmail
 * @returns {Journey[]} Those that are at neither end.
 */
export function settleAmong(arrivals, gone, all, goalId, gmail) {
  const taken = new Set(all.map(({ landed }) => landed?.number));
  const keeper = gmail?.bins.some(({ id }) => id === goalId) ? undefined : gmail?.all;
  const kept = underWay(all).filter((it) => !it.fault && wanted(it).folderId === keeper?.id);
  for (const journey of new Set([...gone, ...kept])) {
    const { fits, ...source } = wanted(journey);
    const [header, twin] = (arrivals.get(copyKey(source)) ?? []).filter(
      (it) => it.size === source.size && fits(it) && !taken.has(it.id),
    );
    if (!header) continue;
    // Which of several it is, nothing tells.
    journey.landed = { ...referenceOf(header), ...(twin && { number: undefined }) };
    if (!twin) taken.add(header.id);
  }
  return underWay(gone);
}

/** @param {Journey} journey @param {boolean} vanished @returns {Moved} */
export function outcomeOf({ landed, fault }, vanished) {
  if (landed) return { outcome: "done", landed };
  if (vanished) return { outcome: "unconfirmed", reason: "vanished" };
  return fault ?? { outcome: "unconfirmed", reason: "notSeen" };
}
