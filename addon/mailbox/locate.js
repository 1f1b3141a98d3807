// Finds the very message that a reference names, or says that it cannot. Never another one.

import { RUN } from "../storage/identity.js";
import { isVisible, referenceOf } from "./entries.js";
import { listAll } from "./listing.js";

/**
 * @typedef {import("./entries.js").Header} Header
 * @typedef {import("./entries.js").Reference} Reference
 * @typedef {Header | "not_found" | "ambiguous"} Found
 */

/** Scanning past a message costs about a fortieth of listing it, so a few scans beat one listing. */
const MAX_SCANS = 20;

/** Equal for references to what may be the same message. @param {Reference} reference */
export function keyOf({ accountId, folderId, messageId, date, size }) {
  return JSON.stringify([accountId, folderId, messageId, date, size]);
}

/** @param {Reference} reference */
async function byHint(reference) {
  if (reference.run !== RUN || reference.number === undefined) return null;
  const header = await messenger.messages.get(reference.number).catch(() => null);
  return header && keyOf(referenceOf(header)) === keyOf(reference) ? header : null;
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
 * @returns {Promise<Found[]>}
 */
export async function locateAny(references) {
  const hinted = await Promise.all(references.map(byHint));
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
 * @returns {Promise<Found[]>}
 */
export async function locate(references) {
  return (await locateAny(references)).map((found) =>
    typeof found === "string" || isVisible(found) ? found : "not_found",
  );
}
