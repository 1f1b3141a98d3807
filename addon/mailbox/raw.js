// Hands out mail as it arrived: never decrypted, never parsed here, and never marked as read.

import { WithBytes } from "../bridge/http.js";
import { wordsOf } from "../bridge/refusal.js";
import { withholdLocalFiles } from "../compose/withheld.js";
import { logReading } from "../privacy/log.js";
import { mayFetchBodies, settings } from "../privacy/settings.js";
import { entryOf } from "./entries.js";
import { locate } from "./locate.js";

/** Above what mail providers deliver. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
/** An answer ends with the message that takes it past this. */
const ANSWER_BYTES = 8 * 1024 * 1024;
/** More at once is no faster. */
const AT_ONCE = 8;

/** One character a byte. @param {import("./entries.js").Header} header */
export async function rawOf(header) {
  const raw = await messenger.messages.getRaw(header.id, {
    data_format: "BinaryString",
    decrypt: false,
  });
  // Offline, a message that is only on the server comes back empty.
  if (!raw) throw new Error("Its content is not stored here and could not be fetched.");
  return /** @type {string} */ (raw);
}

/** @param {string} error @param {string} message */
function unread(error, message) {
  return { result: { error, message }, raw: "" };
}

/** @param {import("./locate.js").Found} found @param {(accountId: string) => boolean} allowed */
async function read(found, allowed) {
  if (found === "not_found") return unread(found, "The message is no longer there.");
  if (found === "ambiguous") return unread(found, "Several messages fit that reference.");
  const entry = entryOf(found);
  if (!allowed(entry.accountId)) {
    return unread("forbidden", "The person does not allow this body to be fetched for the index.");
  }
  if (entry.size > MAX_MESSAGE_BYTES) {
    return unread("limit_exceeded", `The message is over ${MAX_MESSAGE_BYTES} bytes.`);
  }
  try {
    const raw = await withholdLocalFiles(await rawOf(found), entry.date);
    return { result: { entry, length: raw.length }, raw };
  } catch (error) {
    return unread("failed", `Thunderbird could not read the message: ${wordsOf(error)}`);
  }
}

/**
 * @param {{references: import("./entries.js").Reference[], purpose: string}} request
 * @param {{client: string}} caller
 */
export async function readRaw({ references, purpose }, { client }) {
  const indexable = (await messenger.accounts.list(false))
    .filter(mayFetchBodies)
    .map(({ id }) => id);
  const allowed = (/** @type {string} */ accountId) =>
    purpose !== "index" || (settings().index && indexable.includes(accountId));
  const wanted = [];
  let bytes = 0;
  for (const reference of references) {
    if (bytes > ANSWER_BYTES) break;
    wanted.push(reference);
    bytes += reference.size;
  }
  const found = await locate(wanted);
  await logReading(
    client,
    purpose,
    found.filter((item) => typeof item !== "string"),
  );
  const reads = [];
  for (let at = 0; at < found.length; at += AT_ONCE) {
    const some = found.slice(at, at + AT_ONCE);
    reads.push(...(await Promise.all(some.map((item) => read(item, allowed)))));
  }
  const results = reads.map(({ result }) => result);
  return new WithBytes({ results }, reads.map(({ raw }) => raw).join(""));
}
