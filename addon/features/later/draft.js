// Turns a composer into a scheduled draft, and finds that very draft again. Nothing here sends.

import { foldersOf } from "../../mailbox/folders.js";
import { listAll } from "../../mailbox/listing.js";
import { rawOf } from "../../mailbox/raw.js";
import { randomHex } from "../../storage/identity.js";
import { LATE, within } from "../../timing/deadline.js";
import { eventually, moveAll, SERVER_MS } from "../moving.js";
import { Problem } from "../problem.js";
import { digest, envelopeOf, fingerprintOf, optionsOf, requireSendable } from "./fingerprint.js";

/** @typedef {import("./schedule.js").Scheduled} Scheduled */

/** `seen` differs once anything in the composer does. @param {number} tabId */
export async function readComposer(tabId) {
  const details = await messenger.compose.getComposeDetails(tabId);
  const attachments = await messenger.compose.listAttachments(tabId);
  const content = [
    envelopeOf(details),
    details.body,
    attachments.map(({ id, name }) => [id, name]),
  ];
  return { details, attachments: attachments.length, seen: await digest(JSON.stringify(content)) };
}

/** The Message-ID of the draft that a composer was opened from. */
async function draftBehind(/** @type {messenger.compose.ComposeDetails} */ details) {
  if (details.type !== "draft" || !details.relatedMessageId) return undefined;
  const header = await messenger.messages.get(details.relatedMessageId).catch(() => null);
  return header?.headerMessageId;
}

/** @param {messenger.messages.MessageHeader} header */
async function fingerprint(header) {
  const raw = await within(rawOf(header), SERVER_MS).catch(() => LATE);
  if (typeof raw !== "string") throw new Problem("laterUnreadable");
  return fingerprintOf(raw);
}

/**
 * @param {number} tabId
 * @param {string} seen From `readComposer`, when the person began to pick a time. An agent may
 *   change a composer that it prepared, and only what the person saw is scheduled.
 * @param {number} due
 * @returns {Promise<{item: Scheduled, replaces: string[]}>}
 */
export async function saveDraft(tabId, seen, due) {
  const { details, attachments, seen: before } = await readComposer(tabId);
  if (before !== seen) throw new Problem("laterChangedMeanwhile");
  requireSendable(details);
  const earlier = await draftBehind(details);
  const saved = await within(messenger.compose.saveMessage(tabId, { mode: "draft" }), SERVER_MS);
  const [draft] = saved === LATE ? [] : saved.messages;
  if (!draft?.folder?.id) throw new Problem("laterNotSaved");
  const [folderId, messageId] = [draft.folder.id, draft.headerMessageId];
  // The draft that this one replaces may linger for a moment under the same Message-ID.
  const only = await eventually(async () => {
    const found = await listAll(folderId, { messageId });
    return found.length === 1 && found[0];
  });
  if (!only) throw new Problem("laterNotSaved");
  const item = {
    id: randomHex(8),
    state: /** @type {const} */ ("scheduled"),
    due,
    folderId,
    messageId,
    fingerprint: await fingerprint(only),
    ...envelopeOf(details),
    attachmentCount: attachments,
    options: optionsOf(details),
  };
  if ((await readComposer(tabId)).seen !== seen) throw new Problem("laterChangedMeanwhile");
  return { item, replaces: earlier ? [messageId, earlier] : [messageId] };
}

/** The one draft that is exactly as it was scheduled. @param {Scheduled} item */
export async function findDraft({ folderId, messageId, ...item }) {
  if (!(await messenger.folders.get(folderId, false).catch(() => null))) {
    throw new Problem("laterFolderGone");
  }
  const [draft, twin] = await listAll(folderId, { messageId });
  if (twin) throw new Problem("laterDuplicated");
  if (!draft) throw new Problem("laterGone");
  if ((await fingerprint(draft)) !== item.fingerprint) throw new Problem("laterChanged");
  return draft;
}

/** The person may have edits there that they have not saved yet. @param {Scheduled} item */
export async function requireNotOpen({ messageId }) {
  for (const { id } of await messenger.tabs.query({ type: "messageCompose" })) {
    const details = id && (await messenger.compose.getComposeDetails(id).catch(() => null));
    if (details && (await draftBehind(details)) === messageId) throw new Problem("laterOpen");
  }
}

/** Left in Drafts, a message that has gone looks as if it had not. @param {Scheduled} item */
export async function trashDraft(item) {
  const draft = await findDraft(item);
  const account = await messenger.accounts.get(draft.folder?.accountId ?? "", true);
  const trash = account && foldersOf(account).find((it) => it.specialUse.includes("trash"));
  if (!trash) throw new Error("The account has no Trash folder.");
  await moveAll([draft], trash.id);
}
