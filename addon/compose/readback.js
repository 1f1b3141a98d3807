// Finds a draft that was just saved and reads it, since a save can report success for nothing.

import { listAll } from "../mailbox/listing.js";
import { pause } from "../timing/deadline.js";

/**
 * @typedef {import("../mailbox/entries.js").Header} Header
 * @typedef {Required<import("./composer.js").Content>} Content
 */

/** On IMAP a save ends before the folder lists the draft. */
const APPEAR_MS = 15_000;
const RECENT_MS = 5 * 60_000;

export async function recentDrafts() {
  const folders = await messenger.folders.query({ specialUse: ["drafts"], isVirtual: false });
  const after = Date.now() - RECENT_MS;
  return (await Promise.all(folders.map(({ id = "" }) => listAll(id, { after })))).flat();
}

/** @param {messenger.messages.MessagePart} part @returns {Promise<string>} */
async function textOf({ contentType, body = "", parts = [] }) {
  const own =
    contentType === "text/html"
      ? await messenger.messengerUtilities.convertToPlainText(body)
      : body;
  return [own, ...(await Promise.all(parts.map(textOf)))].join("");
}

/** What is left whichever way lines were wrapped and quoted. @param {string} text */
function gist(text) {
  return text.replace(/[\s>\p{Cf}]/gu, "");
}

/** @param {Header} header @param {Content} content */
async function holds(header, { subject, body, attachments }) {
  const root = await messenger.messages.getFull(header.id, { decrypt: false });
  // An identity that encrypts its drafts leaves nothing to compare.
  if (root.decryptionStatus === "skipped") return true;
  const files = await messenger.messages.listAttachments(header.id);
  return (
    gist(header.subject).replace(/^(re:)+/i, "") === gist(subject).replace(/^(re:)+/i, "") &&
    gist(await textOf(root)).includes(gist(body)) &&
    files.length >= attachments.length
  );
}

/**
 * @param {Header[]} reported What Thunderbird says that it saved.
 * @param {Header[]} before
 * @param {Content} content
 */
export async function readBack(reported, before, content) {
  const old = new Set(before.map(({ headerMessageId }) => headerMessageId));
  const deadline = performance.now() + APPEAR_MS;
  for (let candidates = reported; performance.now() < deadline; await pause(250)) {
    for (const header of candidates) {
      // One that is listed may not be readable yet.
      if (await holds(header, content).catch(() => false)) return header;
    }
    candidates = (await recentDrafts()).filter(({ headerMessageId }) => !old.has(headerMessageId));
  }
  return null;
}
