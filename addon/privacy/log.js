// The person's bounded log of what agents searched for and read.

import { StoredRecord } from "../storage/record.js";

/** @typedef {{at: number, client: string, kind: "search" | "read" | "index", text: string}} Line */

const MAX_LINES = 500;
/** @type {StoredRecord<Line[]>} */
const record = new StoredRecord("accessLog", 1, () => /** @type {Line[]} */ ([]));
/** @type {Promise<Line[]> | undefined} */
let lines;

/** @param {Omit<Line, "at">} line */
export async function logAccess(line) {
  lines ??= record.load();
  const log = await lines;
  log.push({ at: Date.now(), ...line });
  log.splice(0, log.length - MAX_LINES);
  await record.save(log);
}
