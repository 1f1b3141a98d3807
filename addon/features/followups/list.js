// The mail that is tagged Follow up, with the person's due dates. The bridge may import this.
// The tag is the truth; a due date belongs to a message wherever it moves.

import { integer, object, text } from "../../bridge/shape.js";
import { changesSettled, onChanges } from "../../mailbox/changes.js";
import { dateOf } from "../../mailbox/entries.js";
import { foldersOf } from "../../mailbox/folders.js";
import { likenessOf, likenessOfHeader } from "../../mailbox/likeness.js";
import { taggedIn } from "../../mailbox/matching.js";
import { isWithin } from "../../privacy/ledger.js";
import { Shelf } from "../shelf.js";
import { dayOf } from "../times.js";
import { FOLLOW_UP } from "./tag.js";

/** @typedef {import("../../mailbox/entries.js").Header} Header */

export const dueDates = new Shelf(
  "followUps",
  1,
  object({ messageId: text(100_000), date: integer(), due: text(10) }),
);

/** @type {Map<string, Promise<Header[]>>} By folder, until something happens there. */
const tagged = new Map();

onChanges((changes) => {
  for (const change of changes) {
    if (change.kind === "folder") tagged.clear();
    if (change.kind === "touched") tagged.delete(change.folderId);
    if ("from" in change) tagged.delete(change.from.folderId);
    if ("message" in change) tagged.delete(change.message.folderId);
  }
});

/** @param {string} folderId */
function followUpsIn(folderId) {
  let headers = tagged.get(folderId);
  if (!headers) {
    headers = taggedIn(folderId, [FOLLOW_UP]);
    headers.catch(() => tagged.delete(folderId));
    tagged.set(folderId, headers);
  }
  return headers;
}

/** Every copy outside Trash and Junk, those in an Inbox first. */
export async function taggedHeaders() {
  await changesSettled();
  if (!(await messenger.messages.tags.list()).some(({ key }) => key === FOLLOW_UP)) return [];
  const folders = (await messenger.accounts.list(true)).flatMap(foldersOf);
  const bins = folders.filter((it) => it.specialUse.some((use) => /^(trash|junk)$/.test(use)));
  const rank = (/** @type {typeof folders[0]} */ it) => (it.specialUse.includes("inbox") ? 0 : 1);
  const headers = [];
  for (const { id, virtual } of folders.toSorted((a, b) => rank(a) - rank(b))) {
    if (!virtual && !bins.some((bin) => isWithin(id, bin.id))) headers.push(await followUpsIn(id));
  }
  return headers.flat();
}

/**
 * One for each message: the soonest due first, then those with no date, oldest first.
 * @param {(header: Header) => boolean} wanted
 */
export async function listFollowUps(wanted = () => true) {
  const headers = (await taggedHeaders()).filter(wanted);
  await dueDates.settled();
  const dates = new Map(dueDates.items.map((item) => [likenessOf(item), item.due]));
  const today = dayOf(Date.now());
  return [...Map.groupBy(headers, likenessOfHeader)]
    .map(([identity, [header]]) => {
      const due = dates.get(identity) ?? null;
      return { identity, header, due, overdue: due !== null && due < today };
    })
    .sort(
      (a, b) =>
        Number(!a.due) - Number(!b.due) ||
        (a.due ?? "").localeCompare(b.due ?? "") ||
        dateOf(a.header) - dateOf(b.header),
    );
}
