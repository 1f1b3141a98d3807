// Reads messages, hidden ones too: never decrypted, and never marked as read. It lists one folder
// at a time, as a query over a whole large mailbox freezes Thunderbird's window.

import { LATE, within } from "../base/deadline.js";
import { Refusal } from "../base/refusal.js";
import { copyKeyOfHeader, isInSpan, isThere, spanOf } from "../mail/messages.js";
import { SeenHeaders } from "../mail/seen.js";
import { folderNamed } from "./folders.js";

/** @typedef {messenger.messages.MessageList} Page */

const MAX_DATE_MS = 8.64e15; // Past this a Date is invalid, and Thunderbird throws on it.
const [LOOK_MS, PLAIN_MS, PAGE_MS] = [1_000, 4_000, 60_000];

export const canSaveDetails = () => "saveMessage" in messenger.messages;
export const seen = new SeenHeaders();

/** Null if the number is stale. @param {number} number */
export async function headerOf(number) {
  const header = await messenger.messages.get(number).catch(() => null);
  return header && isThere(header) ? header : null;
}

/** Thunderbird never ends a list whose folder is renamed or compacted meanwhile. @param {Promise<Page>} page @param {string} [folderId] */
async function awaited(page, folderId, ms = PAGE_MS) {
  for (let waited = 0; waited < ms; waited += LOOK_MS) {
    const came = await within(page, LOOK_MS).catch(() => null);
    if (came && came !== LATE) return { ...came, messages: came.messages.filter(isThere) };
    if (folderId && !(await folderNamed(folderId))) break;
    if (!came) return page;
  }
  throw new Refusal("conflict", "A folder changed while it was being listed.", "Try again.");
}

/** @param {string} listId @param {string} [folderId] */
export const nextPage = (listId, folderId) =>
  awaited(messenger.messages.continueList(listId), folderId);
/** @param {messenger.messages._QueryQueryInfo & {folderId: string}} wanted */
const query = (wanted) =>
  awaited(/** @type {Promise<Page>} */ (messenger.messages.query(wanted)), wanted.folderId);

/** Every page of one of Thunderbird's lists. @param {Page} page */
export async function allOf(page) {
  const headers = [...page.messages];
  while (page.id) {
    page = await nextPage(page.id, headers.at(-1)?.folder?.id);
    headers.push(...page.messages);
  }
  return headers;
}

/** Reads a list to its end, which is what makes Thunderbird let go of it. @param {string} id */
export async function abandon(id) {
  await messenger.messages.abortList(id);
  await allOf({ id, messages: [] });
}

/** It may reach a second beyond the dates. @param {string} folderId @param {import("../mail/messages.js").Narrowing} narrowing */
export function firstPage(folderId, { after, before, messageId }) {
  if (after === undefined && before === undefined && !messageId) {
    return awaited(messenger.messages.list(folderId), folderId, PLAIN_MS); // It is filled in one turn.
  }
  const at = (/** @type {number} */ ms) =>
    new Date(Math.max(-MAX_DATE_MS, Math.min(ms, MAX_DATE_MS)));
  return query({
    folderId,
    // Thunderbird's bounds are exclusive.
    ...(after !== undefined && { fromDate: at(after - 1000) }),
    ...(before !== undefined && { toDate: at(before + 1000) }),
    ...(messageId && { headerMessageId: messageId }),
  });
}

/** @param {string} folderId @param {import("../mail/messages.js").Narrowing} narrowing */
export async function listAll(folderId, narrowing = {}) {
  const headers = await allOf(await firstPage(folderId, narrowing));
  seen.remember(headers);
  return headers.filter((header) => isInSpan(header, narrowing));
}

/** What a folder holds from those dates, by `copyKey`. @param {string} folderId @param {{date: number}[]} messages */
export async function alikeIn(folderId, messages) {
  return Map.groupBy(await listAll(folderId, spanOf(messages)), copyKeyOfHeader);
}

/** With any of them. Far faster than listing. @param {string} folderId @param {readonly string[]} keys */
export async function taggedIn(folderId, keys) {
  const tags = Object.fromEntries(keys.map((key) => [key, true]));
  return allOf(await query({ folderId, tags: { mode: "any", tags } }));
}

/** @param {string} folderId */
export const unreadIn = async (folderId) => allOf(await query({ folderId, unread: true }));

/** One character a byte. @param {{id: number}} header */
export async function rawOf({ id }) {
  const raw = await messenger.messages.getRaw(id, { data_format: "BinaryString", decrypt: false });
  // Offline, a message that is only on the server comes back empty.
  if (!raw) throw new Error("Its content is not stored here and could not be fetched.");
  return /** @type {string} */ (raw);
}

/** Thunderbird's own parse of it. @param {{id: number}} header */
export function partsOf({ id }) {
  return {
    root: () => messenger.messages.getFull(id, { decrypt: false }),
    attachments: () => messenger.messages.listAttachments(id),
    file: (/** @type {string} */ partName) => messenger.messages.getAttachmentFile(id, partName),
  };
}

/** @param {number} tabId */
export async function shownInTab(tabId) {
  const headers = await messenger.messageDisplay.getDisplayedMessages(tabId);
  const tab = await messenger.mailTabs.get(tabId).catch(() => null);
  return { headers, shownIn: tab?.displayedFolder };
}

/** @param {{id: number}} header */
export const showMessage = ({ id }) => messenger.messageDisplay.open({ messageId: id });

/** What the person has selected or open. */
export async function readSelection() {
  const [current] = await messenger.mailTabs.query({ active: true, lastFocusedWindow: true });
  const tab = current ?? (await messenger.mailTabs.query({}))[0];
  const selected = tab?.id ? await allOf(await messenger.mailTabs.getSelectedMessages(tab.id)) : [];
  const open = [];
  for (const { id } of await messenger.tabs.query({ type: "messageDisplay" })) {
    if (id) open.push(...(await messenger.messageDisplay.getDisplayedMessages(id)));
  }
  return { folderId: tab?.displayedFolder?.id, selected, open };
}
