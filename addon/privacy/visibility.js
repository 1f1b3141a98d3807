// The one place that says whether an agent may know of an account, a folder, a tag or a message.

import { isWithin, Ledger } from "./ledger.js";
import { settings } from "./settings.js";
import { noteShown } from "./shown.js";

/** Kept true by `hidden.js`. */
export const ledger = new Ledger();

export function anythingHidden() {
  const { hiddenAccounts, hiddenFolders, hiddenTags } = settings();
  return hiddenAccounts.length + hiddenFolders.length + hiddenTags.length > 0;
}

/** @param {string} accountId */
export function accountVisible(accountId) {
  return !settings().hiddenAccounts.includes(accountId);
}

/** @param {string} folderId Thunderbird's, which is `ACCOUNT://PATH`. */
export function folderVisible(folderId) {
  return (
    accountVisible(folderId.split(":")[0]) &&
    !settings().hiddenFolders.some((hidden) => isWithin(folderId, hidden))
  );
}

/** @param {string} key */
export function tagVisible(key) {
  return !settings().hiddenTags.includes(key);
}

/** @param {{folderId: string, messageId: string, tags?: string[], date?: number}} message */
export function messageVisible({ folderId, messageId, tags = [], date = Date.now() }) {
  if (!anythingHidden()) return true;
  const visible = folderVisible(folderId) && tags.every(tagVisible) && !ledger.has(messageId);
  if (visible) noteShown(messageId, date);
  return visible;
}
