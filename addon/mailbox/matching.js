// The mail in one folder that has a tag or is unread, hidden mail too. Thunderbird finds these far
// faster than it lists the folder.

import { allOf } from "./entries.js";

/** @param {messenger.messages._QueryQueryInfo} query */
async function matching(query) {
  return allOf(
    /** @type {messenger.messages.MessageList} */ (await messenger.messages.query(query)),
  );
}

/** With any of them. @param {string} folderId @param {readonly string[]} keys */
export function taggedIn(folderId, keys) {
  const tags = Object.fromEntries(keys.map((key) => [key, true]));
  return matching({ folderId, tags: { mode: "any", tags } });
}

/** @param {string} folderId */
export function unreadIn(folderId) {
  return matching({ folderId, unread: true });
}
