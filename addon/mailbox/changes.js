// Thunderbird's many events as one ordered stream, for all that follows the mailbox. It carries
// hidden mail too: whoever passes it on must filter.

import { turns } from "../timing/turns.js";
import { allOf, entryOf, referenceOf } from "./entries.js";
import { likenessOf } from "./likeness.js";

/**
 * @typedef {import("./entries.js").Entry} Entry
 * @typedef {import("./entries.js").Reference} Reference
 * @typedef {{kind: "arrived" | "changed", message: Entry}
 *   | {kind: "moved", from: Reference, message: Entry}
 *   | {kind: "removed", from: Reference}
 *   | {kind: "touched", folderId: string}
 *   | {kind: "folder", accountId: string, folderId?: string, previousId?: string}
 *   | {kind: "started", run: string}} Change
 */

/** @type {Set<(changes: Change[]) => void>} */
const listeners = new Set();
const inTurn = turns();

/** @param {(changes: Change[]) => void} listener @returns {() => void} Stops listening. */
export function onChanges(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Resolves once every event that Thunderbird has given so far has been passed on. */
export function changesSettled() {
  return inTurn(async () => {});
}

/** Events bring lists that take time to read, so they take turns. */
function emit(/** @type {() => Change[] | Promise<Change[]>} */ read) {
  inTurn(async () => {
    const changes = await read();
    for (const listener of listeners) listener(changes);
  }).catch((error) => console.error("Draftsafe lost a mailbox event", error));
}

/**
 * Thunderbird announces new mail as it was on arrival, after the events of whatever filters have
 * done to it since. So each message is looked at again.
 * @param {messenger.messages.MessageList} list
 * @returns {Promise<Change[]>}
 */
async function arrivals(list) {
  /** @param {messenger.messages.MessageHeader} header @returns {Promise<Change>} */
  const asItIs = async (header) => {
    const now = await messenger.messages.get(header.id).catch(() => null);
    return now
      ? { kind: "arrived", message: entryOf(now) }
      : { kind: "touched", folderId: header.folder?.id ?? "" };
  };
  return Promise.all((await allOf(list)).map(asItIs));
}

/**
 * @param {messenger.messages.MessageList} before
 * @param {messenger.messages.MessageList} after
 * @returns {Promise<Change[]>}
 */
async function moves(before, after) {
  const [sources, landed] = await Promise.all([allOf(before), allOf(after)]);
  // The two lists are not always in one order.
  const waiting = Map.groupBy(landed.map(entryOf), likenessOf);
  /** @type {Change[]} */
  const changes = sources.map(referenceOf).map((from) => {
    const message = waiting.get(likenessOf(from))?.shift();
    return message ? { kind: "moved", from, message } : { kind: "removed", from };
  });
  for (const message of [...waiting.values()].flat()) changes.push({ kind: "arrived", message });
  return changes;
}

/** @param {messenger.folders.MailFolder | null} before @param {messenger.folders.MailFolder | null} after */
function folderChanged(before, after) {
  const accountId = (after ?? before)?.accountId ?? "";
  emit(() => [{ kind: "folder", accountId, folderId: after?.id, previousId: before?.id }]);
}

export function watchMailbox() {
  const { messages, folders } = messenger;
  messages.onNewMailReceived.addListener((_, list) => emit(() => arrivals(list)), true);
  messages.onCopied.addListener((_, copies) => emit(() => arrivals(copies)));
  messages.onMoved.addListener((before, after) => emit(() => moves(before, after)));
  messages.onUpdated.addListener((header) =>
    emit(() => [{ kind: "changed", message: entryOf(header) }]),
  );
  messages.onDeleted.addListener((list) =>
    emit(async () =>
      (await allOf(list)).map((gone) => ({ kind: "removed", from: referenceOf(gone) })),
    ),
  );
  folders.onFolderInfoChanged.addListener(({ id }, info) => {
    if (id && "totalMessageCount" in info) emit(() => [{ kind: "touched", folderId: id }]);
  });
  folders.onCreated.addListener((folder) => folderChanged(null, folder));
  folders.onDeleted.addListener((folder) => folderChanged(folder, null));
  folders.onRenamed.addListener(folderChanged);
  folders.onMoved.addListener(folderChanged);
}
