// Every change that Draftsafe makes to the mailbox, each confirmed, as Thunderbird can report
// success for nothing. None deletes mail: a folder that is to go is moved into Trash. Only applying
// an allowed request, Undo and the person's own features can reach this module.

import { answered, eventually, NoAnswer, pause } from "../base/deadline.js";
import { wordsOf } from "../base/refusal.js";
import { say } from "../base/words.js";
import { vCardOf } from "../mail/contacts.js";
import { holds } from "../mail/drafts.js";
import { difference, isNothing, updateFor } from "../mail/edit.js";
import { placeInTrash } from "../mail/folder-names.js";
import { folderAt } from "../mail/folders.js";
import { FOLLOW_UP } from "../mail/follow-ups.js";
import { eventsCame, outcomeOf, settleAmong, underWay, wanted } from "../mail/journeys.js";
import { entryOf, marksOf, referenceOf } from "../mail/messages.js";
import { edited } from "../mail/vcard.js";
import { contactOf, isUntouched } from "./contacts.js";
import { emit, onChanges } from "./events.js";
import { findAccount, readAccount, readTags } from "./folders.js";
import { locate } from "./locate.js";
import { alikeIn, headerOf, listAll, partsOf, rawOf } from "./messages.js";

/**
 * @typedef {import("../mail/messages.js").Header} Header
 * @typedef {import("../mail/messages.js").Reference} Reference
 * @typedef {import("../mail/folders.js").Folder} Folder
 * @typedef {{id: string, rootId: string}} Account
 * @typedef {import("../mail/journeys.js").Moved} Moved
 * @typedef {import("../mail/journeys.js").Journey} Journey
 */

/** For a server to list the messages in their new folder. */
const ARRIVAL_MS = 10_000;
const MARK_MS = 2_000;
/** On IMAP a save ends before the folder lists the draft. */
const [DRAFT_MS, RECENT_DRAFT_MS] = [15_000, 5 * 60_000];
/** Enough to find two bad messages in a lot by halving it. More mean that the folder is at fault. */
const MAX_REFUSALS = 20;
/** Thunderbird's words for a stale number and for a server's NO. Neither leaves a copy behind. */
const REFUSED = /Message not found|status: 2153054241/;

/**
 * A server refuses a whole lot for one message that another mail program has taken, and takes the
 * rest when it is asked again. A lot that is refused twice is halved.
 * @param {Journey[]} journeys @param {string} folderId @param {boolean} remote
 * @param {Map<number, Journey>} awaited Those of which an event is to be believed.
 */
async function handOver(journeys, folderId, remote, awaited) {
  const lots = [journeys];
  let refusals = 0;
  for (let lot = lots.shift(); lot && refusals < MAX_REFUSALS; lot = lots.shift()) {
    for (const journey of lot) awaited.set(journey.number, journey);
    const numbers = lot.map(({ number }) => number);
    try {
      await answered(messenger.messages.move(numbers, folderId));
      for (const journey of lot) journey.fault = undefined;
    } catch (error) {
      if (error instanceof NoAnswer) throw error;
      const cause = wordsOf(error);
      // A server that dropped the connection may have made the move all the same.
      const outcome = remote ? "unconfirmed" : "failed";
      for (const journey of lot) journey.fault = { outcome, reason: "thunderbird", cause };
      if (!REFUSED.test(cause)) return;
      for (const number of numbers) awaited.delete(number);
      const found = await locate(lot.map(wanted));
      const again = lot.filter((journey, at) => {
        const header = found[at];
        return typeof header !== "string" && Object.assign(journey, { number: header.id });
      });
      const half = refusals++ ? Math.ceil(again.length / 2) : again.length;
      if (lot.length === 1) continue;
      lots.push(...[again.slice(0, half), again.slice(half)].filter(({ length }) => length));
    }
  }
}

/**
 * For those that no event told of: look at both ends.
 * @param {Journey[]} journeys @param {string} folderId
 * @returns {Promise<Journey[]>} Those that are at neither.
 */
async function lookFor(journeys, folderId) {
  const silent = underWay(journeys);
  const [sources, arrivals, account] = await Promise.all([
    locate(silent.map(wanted)),
    alikeIn(folderId, silent.map(wanted)),
    findAccount(folderId.split(":")[0]),
  ]);
  const gone = silent.filter((_, at) => sources[at] === "not_found");
  return settleAmong(arrivals, gone, journeys, folderId, account?.gmail);
}

/**
 * One bad message never stops the others. Rejects with NoAnswer if Thunderbird never says; the
 * move may then still happen.
 * @param {Header[]} headers Of one folder.
 * @param {string} folderId
 * @returns {Promise<Moved[]>}
 */
export async function move(headers, folderId) {
  /** @type {Journey[]} */
  const journeys = headers.map((header) => ({ header, number: header.id }));
  const remote = Boolean((await findAccount(referenceOf(headers[0]).accountId, false))?.remote);
  /** @type {Map<number, Journey>} */
  const awaited = new Map();
  /** @type {Set<Journey>} Those that the journal has under the number that others know them by. */
  const told = new Set();
  const stop = onChanges((changes) => {
    for (const change of changes) {
      if (change.kind !== "moved" || change.message.folderId !== folderId) continue;
      const journey = awaited.get(change.from.number ?? -1);
      if (!journey) continue;
      const { accountId, messageId, date, size, number, run } = change.message;
      journey.landed = { accountId, folderId, messageId, date, size, number, run };
      if (journey.number === journey.header.id) told.add(journey);
    }
  });
  /** @type {Set<Journey>} */
  let vanished = new Set();
  try {
    await handOver(journeys, folderId, remote, awaited);
    await eventsCame(journeys.filter(({ fault }) => !fault));
    const patient = remote || journeys.some(({ fault }) => !fault);
    const deadline = performance.now() + (patient ? ARRIVAL_MS : 0);
    for (let left = journeys.length; underWay(journeys).length; await pause(500)) {
      const nowhere = await lookFor(journeys, folderId);
      const now = underWay(journeys).length;
      // The folder has been listed anew, and has the others.
      if (now === left && now < journeys.length) vanished = new Set(nowhere);
      if (vanished.size === now || performance.now() >= deadline) break;
      left = now;
    }
  } finally {
    stop();
  }
  await tellOf(journeys.filter((journey) => !told.has(journey)));
  return journeys.map((journey) => outcomeOf(journey, vanished.has(journey)));
}

/** Thunderbird tells of no message in a lot until all have arrived. @param {Journey[]} journeys */
async function tellOf(journeys) {
  const changes = journeys.map(async ({ header, landed }) => {
    const now = landed?.number && (await headerOf(landed.number));
    const kind = /** @type {const} */ ("moved");
    return now ? [{ kind, from: referenceOf(header), message: entryOf(now) }] : [];
  });
  const untold = (await Promise.all(changes)).flat();
  if (untold.length) emit(() => untold);
}

/** On Gmail, this is how a label is added. @param {Header[]} headers @param {string} folderId */
export function copy(headers, folderId) {
  const numbers = headers.map(({ id }) => id);
  return answered(messenger.messages.copy(numbers, folderId));
}

/** @param {Header} header @param {import("../mail/edit.js").Edit} edit @returns {Promise<string | undefined>} The fault. */
export async function mark(header, edit) {
  const isMade = async () =>
    isNothing(difference(edit, marksOf(await messenger.messages.get(header.id))));
  try {
    await answered(messenger.messages.update(header.id, updateFor(edit, marksOf(header))));
    return (await eventually(isMade, MARK_MS)) ? undefined : say("didNotChange");
  } catch (error) {
    if (error instanceof NoAnswer) throw error;
    return wordsOf(error);
  }
}

/** @param {{key: string, name: string, color: string}} tag */
export const createTag = ({ key, name, color }) => messenger.messages.tags.create(key, name, color);

/** Thunderbird silently drops a tag that it does not know, and the person can delete ours. */
export async function ensureFollowUpTag() {
  const exists = async () => (await readTags()).some(({ key }) => key === FOLLOW_UP);
  if (await exists()) return;
  // Two tags may not share a name.
  let name = say("followUpTag");
  if ((await readTags()).some(({ tag }) => tag === name)) name += " (Draftsafe)";
  try {
    await createTag({ key: FOLLOW_UP, name, color: "#D9480F" });
  } catch (error) {
    if (!(await exists())) throw error;
  }
}

/** @param {string} accountId @param {string} path @param {string} [formerId] */
async function appeared(accountId, path, formerId) {
  const folder = await eventually(async () => {
    const { tree } = await readAccount(accountId);
    return !tree.some(({ id }) => id === formerId) && folderAt(tree, path);
  }, ARRIVAL_MS);
  if (!folder) throw new Error(`The folder ${path} did not appear.`);
  return folder;
}

/** On IMAP it may succeed and never say so. @param {string} parentId @param {string} name */
export const beginFolder = (parentId, name) => messenger.folders.create(parentId, name);

/** @param {Account} account @param {Folder | null} parent @param {string} name */
export async function createFolder(account, parent, name) {
  await answered(beginFolder(parent?.id ?? account.rootId, name));
  return appeared(account.id, `${parent?.path ?? ""}/${name}`);
}

/** @param {Folder} folder @param {string} name */
export async function renameFolder(folder, name) {
  await answered(messenger.folders.rename(folder.id, name));
  return appeared(folder.accountId, folder.path.slice(0, -folder.name.length) + name, folder.id);
}

/** @param {Account} account @param {Folder} folder @param {Folder | null} parent */
export async function moveFolder(account, folder, parent) {
  await answered(messenger.folders.move(folder.id, parent?.id ?? account.rootId));
  return appeared(account.id, `${parent?.path ?? ""}/${folder.name}`, folder.id);
}

/** @param {Folder} folder @param {(path: string) => Promise<unknown>} [before] Is told where it will be. */
export async function trashFolder(folder, before) {
  const account = await readAccount(folder.accountId);
  const { trash, name, path } = placeInTrash(account.tree, folder);
  await before?.(path);
  const renamed = name === folder.name ? folder : await renameFolder(folder, name);
  await moveFolder(account, renamed, trash);
}

/** @param {number} tabId */
export async function saveComposer(tabId) {
  return (await messenger.compose.saveMessage(tabId, { mode: "draft" })).messages;
}

/** Where Thunderbird can save a draft with no window. @param {object} details @returns {Promise<Header[]>} */
export async function saveDetails(details) {
  return (await Reflect.get(messenger.messages, "saveMessage")(details)).messages;
}

/**
 * Finds the draft and reads it, since a save can report success for nothing.
 * @param {() => Promise<Header[]>} save @param {import("../mail/drafts.js").Written} written
 */
export async function confirmDraft(save, written) {
  const recent = async () => {
    const folders = await messenger.folders.query({ specialUse: ["drafts"], isVirtual: false });
    const after = Date.now() - RECENT_DRAFT_MS;
    return (await Promise.all(folders.map(({ id = "" }) => listAll(id, { after })))).flat();
  };
  const old = new Set((await recent()).map((it) => it.headerMessageId));
  let drafts = await save();
  return eventually(
    async () => {
      for (const header of drafts) {
        // One that is listed may not be readable yet, or may be giving way to the server's copy.
        const raw = await rawOf(header).catch(() => "");
        if (raw && (await holds(header, partsOf(header), written).catch(() => false)))
          return { place: referenceOf(header), raw };
      }
      drafts = (await recent()).filter((it) => !old.has(it.headerMessageId));
    },
    DRAFT_MS,
    250,
  );
}

/** Gives the card as it was stored. @param {string} bookId @param {string} vCard */
export async function addContact(bookId, vCard) {
  return messenger.contacts.get(await messenger.contacts.create(bookId, { vCard }));
}

/** False if an old value is no longer there. @param {string} id @param {import("../mail/vcard.js").Change[]} changes */
export async function editContact(id, changes) {
  const before = await contactOf(id);
  const vCard = before && edited(vCardOf(before), changes);
  if (!vCard) return false;
  await messenger.contacts.update(id, { vCard });
  if (vCardOf(await messenger.contacts.get(id)) !== vCardOf(before)) return true;
  throw new Error(say("didNotChange"));
}

/** The one deletion, for Undo: of a card that is just as it was added. @param {string} id @param {string} stamp */
export async function removeAddedContact(id, stamp) {
  if (!(await isUntouched(id, stamp))) return false;
  await messenger.contacts.delete(id);
  return !(await contactOf(id));
}
