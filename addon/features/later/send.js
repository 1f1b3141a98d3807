// The only code in Draftsafe that sends. Only the schedule's timer leads here: no route does, and
// Thunderbird gives the add-on no send function until the person has allowed Send later.

import { Problem } from "../problem.js";
import { findDraft, readComposer, requireNotOpen } from "./draft.js";
import { envelopeOf, requireSendable } from "./fingerprint.js";
import { requireInTime } from "./schedule.js";

/** @typedef {import("./schedule.js").Scheduled} Scheduled */

export function maySend() {
  return messenger.permissions.contains({ permissions: ["compose.send"] });
}

/**
 * Thunderbird applies today's account settings to the composer, and gives it the keyboard.
 * @param {number} tabId @param {Scheduled} item
 */
async function requireAsScheduled(tabId, item) {
  const { details, attachments } = await readComposer(tabId);
  requireSendable(details);
  const same = JSON.stringify(envelopeOf(details)) === JSON.stringify(envelopeOf(item));
  if (!same || attachments < item.attachmentCount) throw new Problem("laterNotAsScheduled");
  if (Reflect.get(details, "isModified")) throw new Problem("laterTypedInto");
}

/** @param {Scheduled} item */
export async function sendDraft(item) {
  if (!(await maySend())) throw new Problem("laterNoPermission");
  if (!(await messenger.identities.get(item.identityId).catch(() => null))) {
    throw new Problem("laterIdentityGone");
  }
  const draft = await findDraft(item);
  await requireNotOpen(item);
  // An add-on cannot send a stored message or open a draft as such, only edit it as a new one.
  const details = { ...JSON.parse(item.options), ...envelopeOf(item) };
  const { id: tabId = -1 } = await messenger.compose.beginNew(draft.id, details);
  try {
    await requireAsScheduled(tabId, item);
    requireInTime(item);
    await messenger.compose.sendMessage(tabId, { mode: "sendNow" }).catch((cause) => {
      throw new Problem("laterSendFailed", { cause });
    });
  } catch (error) {
    await messenger.tabs.remove(tabId).catch(() => {}); // The person may have closed it.
    throw error;
  }
}
