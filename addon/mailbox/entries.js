// Thunderbird's message headers as the values that cross the bridge.

import { messageVisible } from "../privacy/visibility.js";
import { RUN } from "../storage/identity.js";
import { subjectsAreOuter } from "./decryption.js";

/**
 * @typedef {messenger.messages.MessageHeader} Header
 * @typedef {ReturnType<typeof import("../bridge/shape.js").reference>} Reference
 * @typedef {ReturnType<typeof entryOf>} Entry
 */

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

/** @param {Header} header */
export function entryOf(header) {
  const { author, recipients, ccList, flagged, junk, tags, headersOnly } = header;
  return {
    ...referenceOf(header),
    subject: subjectsAreOuter() ? header.subject : null,
    author,
    recipients,
    ccList,
    read: Boolean(header.read),
    flagged,
    junk,
    tags,
    headersOnly,
  };
}

/** A message opened from a file, or inside another, is in no folder. @param {Header} header */
export function isVisible(header) {
  return !!header.folder?.id && messageVisible({ ...referenceOf(header), tags: header.tags });
}

/** Every page of one of Thunderbird's lists. @param {messenger.messages.MessageList} page */
export async function allOf(page) {
  const headers = [...page.messages];
  while (page.id) {
    page = await messenger.messages.continueList(page.id);
    headers.push(...page.messages);
  }
  return headers;
}
