// The person's own changes to follow-ups.

import { referenceOf } from "../../mailbox/entries.js";
import { likenessOf, likenessOfHeader } from "../../mailbox/likeness.js";
import { locateAny } from "../../mailbox/locate.js";
import { eventually } from "../moving.js";
import { Problem } from "../problem.js";
import { announceChange } from "../shelf.js";
import { dayOf, requireTodayOrLater } from "../times.js";
import { dueDates, taggedHeaders } from "./list.js";
import { ensureFollowUpTag, FOLLOW_UP } from "./tag.js";

/** @typedef {import("../../mailbox/entries.js").Header} Header */

/** A due date outlives its tag for this long, so that Undo brings back both. */
const KEEP_MS = 30 * 24 * 3600 * 1000;

/** @param {Header[]} headers @param {boolean} on */
async function setTag(headers, on) {
  // Tags are set as a whole, so they are read again first.
  for (const found of await locateAny(headers.map(referenceOf))) {
    if (typeof found === "string") throw new Problem("chosenMoved");
    if (found.tags.includes(FOLLOW_UP) === on) continue;
    const others = found.tags.filter((key) => key !== FOLLOW_UP);
    await messenger.messages.update(found.id, { tags: on ? [...others, FOLLOW_UP] : others });
    const kept = async () =>
      (await messenger.messages.get(found.id)).tags.includes(FOLLOW_UP) === on;
    if (!(await eventually(kept))) throw new Problem("followUpNotKept");
  }
  announceChange();
}

/** @param {Header[]} headers */
function requireTaggable(headers) {
  if (!headers.length || headers.some(({ folder }) => !folder)) throw new Problem("nothingChosen");
}

/** @param {Header[]} headers @param {string | null} due */
export async function followUp(headers, due) {
  requireTaggable(headers);
  if (due !== null) requireTodayOrLater(due, Date.now());
  const chosen = new Map(headers.map((header) => [likenessOfHeader(header), referenceOf(header)]));
  const others = (/** @type {typeof dueDates.items[0]} */ item) => !chosen.has(likenessOf(item));
  if (due === null) {
    await dueDates.remove((item) => !others(item));
  } else {
    const dated = [...chosen.values()].map(({ messageId, date }) => ({ messageId, date, due }));
    await dueDates.change((items) => [...items.filter(others), ...dated]);
  }
  await ensureFollowUpTag();
  await setTag(headers, true);
}

/** Takes the tag off every copy. @param {Header[]} headers */
export async function finishFollowUp(headers) {
  const done = new Set(headers.map(likenessOfHeader));
  const copies = (await taggedHeaders()).filter((header) => done.has(likenessOfHeader(header)));
  await setTag([...headers, ...copies], false);
  await dueDates.remove((item) => done.has(likenessOf(item)));
}

export async function forgetOldDueDates() {
  await dueDates.settled();
  const old = dayOf(Date.now() - KEEP_MS);
  if (!dueDates.items.some(({ due }) => due < old)) return;
  const tagged = new Set((await taggedHeaders()).map(likenessOfHeader));
  await dueDates.remove((item) => item.due < old && !tagged.has(likenessOf(item)));
}
