// A message as a value: how it is named across the bridge, and how it is known again. A move or a
// restart changes Thunderbird's number for it, and a move or a compaction may change its size.

import { RUN } from "../base/random.js";
import { identifier, integer, object, optional, text } from "../base/shape.js";
import { subjectsAreOuter } from "./subjects.js";

/**
 * @typedef {messenger.messages.MessageHeader} Header
 * @typedef {ReturnType<typeof reference>} Reference
 * @typedef {ReturnType<typeof entryOf>} Entry
 * @typedef {{read: boolean, flagged: boolean, junk?: boolean, tags: string[]}} Marks
 * @typedef {{after?: number, before?: number, messageId?: string}} Narrowing Dates are inclusive.
 */

/** Thunderbird's own headers take about 150 bytes, and more with many tags. */
const MAX_RESIZE = 512;

export const reference = object({
  accountId: identifier,
  folderId: identifier,
  messageId: text(100_000),
  date: integer(),
  size: integer(0),
  number: optional(integer(1)),
  run: optional(text(64)),
});

/**
 * A message that leaves while its folder is being listed gives a blank header with a number of its
 * own. Moving that never ends, and locks the other folder until a restart.
 * @param {Header} header
 */
export const isThere = ({ headerMessageId, size }) => Boolean(headerMessageId || size);

/** In ms, and 0 if it has none. @param {Header} header */
export function dateOf(header) {
  return new Date(header.date).getTime() || 0;
}

/** @param {Header} header @returns {Reference} */
export function referenceOf(header) {
  return {
    accountId: header.folder?.accountId ?? "",
    folderId: header.folder?.id ?? "",
    messageId: header.headerMessageId,
    date: dateOf(header),
    size: header.size,
    number: header.id,
    run: RUN,
  };
}

/** @param {Header} header @returns {Marks} */
export function marksOf({ read, flagged, junk, tags }) {
  return { read: Boolean(read), flagged, junk, tags };
}

/** @param {Header} header */
export function entryOf(header) {
  const { author, recipients, ccList, bccList, junk, headersOnly } = header;
  const subject = subjectsAreOuter() ? header.subject : null;
  const rest = { subject, author, recipients, ccList, bccList, junk, headersOnly };
  return { ...referenceOf(header), ...marksOf(header), ...rest };
}

/** Equal for references to what may be the same message. @param {Reference} reference */
export function keyOf({ accountId, folderId, messageId, date, size }) {
  return JSON.stringify([accountId, folderId, messageId, date, size]);
}

/** Equal for a message's copies, and after a move. @param {{messageId: string, date: number}} message */
export function copyKey({ messageId, date }) {
  return `${date} ${messageId}`;
}

/** @param {Header} header */
export function copyKeyOfHeader(header) {
  return copyKey(referenceOf(header));
}

/** Whether one could have become the other. @param {{size: number}} one @param {{size: number}} other */
export function nearInSize(one, other) {
  return Math.abs(one.size - other.size) <= MAX_RESIZE;
}

/** From the first of them to the last. @param {{date: number}[]} messages @returns {Narrowing} */
export function spanOf(messages) {
  const dates = messages.map(({ date }) => date);
  return { after: Math.min(...dates), before: Math.max(...dates) };
}

/** @param {Header} header @param {Narrowing} narrowing */
export function isInSpan(header, { after = -Infinity, before = Infinity }) {
  return after <= dateOf(header) && dateOf(header) <= before;
}

/** Whether those bytes are that message's. @param {string} raw @param {Entry} entry */
export function bearsOut(raw, { messageId, size }) {
  const [head] = raw.split(/\n\r?\n/, 1);
  return raw.length === size && /^message-id:\s*<([^>]*)>/im.exec(head)?.[1] === messageId;
}
