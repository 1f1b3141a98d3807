// Thunderbird's many events as one ordered stream, and the journal of it. Hidden mail too.

import { eventually } from "../base/deadline.js";
import { Journal } from "../base/journal.js";
import { RUN } from "../base/random.js";
import { turns } from "../base/turns.js";
import { movesBetween, removalOf } from "../mail/changes.js";
import { entryOf } from "../mail/messages.js";
import { noteKeys } from "../mail/subjects.js";
import { findAccount } from "./folders.js";
import { allOf, headerOf, listAll, seen } from "./messages.js";
import { markReplies } from "./rules.js";

/**
 * @typedef {import("../mail/changes.js").Change} Change
 * @typedef {import("../mail/messages.js").Header} Header
 */

const DRAFT_MS = 2_000;

/** @type {Journal<Change>} */
export const journal = new Journal();
/** @type {Set<(changes: Change[]) => void>} */
const listeners = new Set();
const inTurn = turns();
/** @type {Map<string, number>} How many of a folder's counted messages are known to be struck out. */
export const struckOut = new Map();
/** Rises whenever an account, an identity, a tag or a folder's special use may have changed. */
export let layoutEdits = 0;

/** @param {(changes: Change[]) => void} listener @returns {() => void} Stops listening. */
export function onChanges(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Resolves once every event that Thunderbird has given so far has been passed on. */
export const changesSettled = () => inTurn(async () => {});

/** Events bring lists that take time to read, so they take turns. */
export function emit(/** @type {() => Change[] | Promise<Change[]>} */ read) {
  inTurn(async () => {
    const changes = await read();
    await markReplies(changes.flatMap((it) => (it.kind === "arrived" ? it.message : [])));
    for (const listener of listeners) listener(changes);
  }).catch((error) => console.error("Draftsafe lost a mailbox event", error));
}

/**
 * Thunderbird announces new mail as it was on arrival, after the events of whatever filters have
 * done to it since. So each message is looked at again.
 * @param {Header} header @returns {Promise<Change>}
 */
async function arrival(header) {
  const now = await headerOf(header.id);
  if (now) return { kind: "arrived", message: entryOf(now) };
  return { kind: "touched", folderId: header.folder?.id ?? "" };
}

/**
 * Where deleting only marks a message, Thunderbird reports each move as a copy. What it leaves
 * behind is struck out: counted, but neither listed nor to be had by its number.
 * @param {Header[]} sources @param {Header[]} copies
 */
async function copiesOrMoves(sources, copies) {
  const { accountId = "", id = "" } = sources[0]?.folder ?? {};
  let moved = accountId && (await findAccount(accountId, false))?.remote;
  for (const source of sources) moved &&= !(await headerOf(source.id));
  if (!moved) return Promise.all(copies.map(arrival));
  struckOut.set(id, (struckOut.get(id) ?? 0) + sources.length);
  return movesBetween(sources, copies);
}

/**
 * Thunderbird tells of a draft late, if at all, and the one that it replaces can even the counts.
 * @param {Header} draft @returns {Promise<Change>}
 */
async function onceListed({ id, folder, headerMessageId: messageId }) {
  const folderId = folder?.id ?? "";
  const listed = async () => (await listAll(folderId, { messageId })).find((it) => it.id === id);
  const now = await eventually(listed, DRAFT_MS).catch(() => {}); // The folder may be gone.
  return now ? { kind: "arrived", message: entryOf(now) } : { kind: "touched", folderId };
}

/** @param {messenger.folders.MailFolder | null} before @param {messenger.folders.MailFolder | null} after */
function folderChanged(before, after) {
  const accountId = (after ?? before)?.accountId ?? "";
  emit(() => [{ kind: "folder", accountId, folderId: after?.id, previousId: before?.id }]);
}

export async function watchMailbox() {
  const { accounts, identities, messages, folders } = messenger;
  await journal.load();
  journal.append([{ kind: "started", run: RUN }]);
  onChanges((changes) => seen.forget(changes));
  onChanges((changes) => journal.append(changes));

  const lookForKeys = async () => noteKeys(await identities.list());
  // Decrypting starts with showing a message; a new key may come with no event of its own.
  messenger.messageDisplay.onMessageDisplayed.addListener(lookForKeys);
  identities.onCreated.addListener(lookForKeys);
  identities.onUpdated.addListener(lookForKeys);
  await lookForKeys();

  const edited = () => void layoutEdits++;
  for (const source of [accounts, identities, messages.tags]) {
    for (const name of ["onCreated", "onUpdated", "onDeleted"]) {
      Reflect.get(source, name)?.addListener(edited);
    }
  }
  Reflect.get(folders, "onUpdated")?.addListener(edited);

  messages.onNewMailReceived.addListener(
    (_, list) => emit(async () => Promise.all((await allOf(list)).map(arrival))),
    true,
  );
  messages.onCopied.addListener((before, after) =>
    emit(async () => copiesOrMoves(await allOf(before), await allOf(after))),
  );
  messages.onMoved.addListener((before, after) =>
    emit(async () => movesBetween(await allOf(before), await allOf(after))),
  );
  messages.onUpdated.addListener((it) => emit(() => [{ kind: "changed", message: entryOf(it) }]));
  messages.onDeleted.addListener((list) => emit(async () => (await allOf(list)).map(removalOf)));
  folders.onFolderInfoChanged.addListener(({ id }, info) => {
    if (!id || !("totalMessageCount" in info)) return;
    struckOut.delete(id);
    emit(() => [{ kind: "touched", folderId: id }]);
  });
  messenger.compose.onAfterSave.addListener((_, saved) =>
    emit(() => Promise.all(saved.messages.map(onceListed))),
  );
  folders.onCreated.addListener((folder) => folderChanged(null, folder));
  folders.onDeleted.addListener((folder) => folderChanged(folder, null));
  folders.onRenamed.addListener(folderChanged);
  folders.onMoved.addListener(folderChanged);
}
