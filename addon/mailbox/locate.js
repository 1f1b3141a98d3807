// Finds the very message that a reference names, or says that it cannot. Never another one.

import { RUN } from "../storage/identity.js";
import { changesSettled } from "./changes.js";
import { isVisible, referenceOf } from "./entries.js";
import { listAll } from "./listing.js";
import { recall, remember } from "./seen.js";

/**
 * @typedef {import("./entries.js").Header} Header
 * @typedef {import("./entries.js").Reference} Reference
 * @typedef {Header | "not_found" | "ambiguous"} Found
 * @typedef {"asked" | "listed" | "seen"} Source Where a hint's header comes from: Thunderbird, one
 *   at a time; Thunderbird's list of those dates, which is quicker if it holds little else; or,
 *   for a large batch, what it said earlier.
 */

/** Scanning past a message costs about a fortieth of listing it, so a few scans beat one listing. */
const MAX_SCANS = 20;
/** So few headers are asked for one at a time whatever the source, as that costs little. */
const MAX_ALWAYS_ASKED = 20;

/** Equal for references to what may be the same message. @param {Reference} reference */
export function keyOf({ accountId, folderId, messageId, date, size }) {
  return JSON.stringify([accountId, folderId, messageId, date, size]);
}

/** @param {Reference} reference @param {(number: number) => Header | undefined} atHand */
async function byHint(reference, atHand) {
  if (reference.run !== RUN || reference.number === undefined) return null;
  let header = atHand(reference.number);
  if (!header) {
    header = await messenger.messages.get(reference.number).catch(() => undefined);
    if (header) remember([header]);
  }
  return header && keyOf(referenceOf(header)) === keyOf(reference) ? header : null;
}

/**
 * @param {Reference[]} references @param {Source} source
 * @returns {Promise<(number: number) => Header | undefined>}
 */
async function headersAtHand(references, source) {
  if (source === "asked" || references.length <= MAX_ALWAYS_ASKED) return () => undefined;
  if (source === "seen") return changesSettled().then(() => recall);
  const listed = await candidates(references[0].folderId, references);
  const byNumber = new Map(listed.map((header) => [header.id, header]));
  return (number) => byNumber.get(number);
}

/** @param {string} folderId @param {Reference[]} missed */
async function candidates(folderId, missed) {
  if (!(await messenger.folders.get(folderId, false).catch(() => null))) return [];
  const messageIds = new Set(missed.map(({ messageId }) => messageId));
  if (messageIds.size > MAX_SCANS || messageIds.has("")) {
    const dates = missed.map(({ date }) => date);
    return listAll(folderId, { after: Math.min(...dates), before: Math.max(...dates) });
  }
  const headers = [];
  for (const messageId of messageIds) headers.push(...(await listAll(folderId, { messageId })));
  return headers;
}

/**
 * For the person's own actions: hidden mail too.
 * @param {Reference[]} references
 * @param {Source} source
 * @returns {Promise<Found[]>}
 */
export async function locateAny(references, source = "asked") {
  const atHand = await headersAtHand(references, source);
  const hinted = await Promise.all(references.map((reference) => byHint(reference, atHand)));
  const missed = references.filter((_, at) => !hinted[at]);
  const scanned = [];
  for (const [folderId, group] of Map.groupBy(missed, (reference) => reference.folderId)) {
    scanned.push(await candidates(folderId, group));
  }
  const byKey = Map.groupBy(scanned.flat(), (header) => keyOf(referenceOf(header)));
  return references.map((reference, at) => {
    const [header, twin] = hinted[at] ? [hinted[at]] : (byKey.get(keyOf(reference)) ?? []);
    return twin ? "ambiguous" : (header ?? "not_found");
  });
}

/**
 * For an agent, to whom hidden mail does not exist.
 * @param {Reference[]} references
 * @param {Source} source
 * @returns {Promise<Found[]>}
 */
export async function locate(references, source = "asked") {
  return (await locateAny(references, source)).map((found) =>
    typeof found === "string" || isVisible(found) ? found : "not_found",
  );
}
