// The one place that says whether an agent may know of an account, a folder, a tag or a message.

import { loadSettings, settings } from "./settings.js";

export async function startPrivacy() {
  await loadSettings();
}

/** @param {string} accountId */
export function accountVisible(accountId) {
  return !settings().hiddenAccounts.includes(accountId);
}

/** @param {string} folderId Thunderbird's, which is `ACCOUNT://PATH`. */
export function folderVisible(folderId) {
  return (
    accountVisible(folderId.split(":")[0]) &&
    !settings().hiddenFolders.some((hidden) => `${folderId}/`.startsWith(`${hidden}/`))
  );
}

/** @param {string} key */
export function tagVisible(key) {
  return !settings().hiddenTags.includes(key);
}

/** @param {{folderId: string, messageId: string, tags?: string[]}} message */
export function messageVisible({ folderId, tags = [] }) {
  return folderVisible(folderId) && tags.every(tagVisible);
}
