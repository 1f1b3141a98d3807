// The people whom the person has written to, from their Sent folders. Agents are told what follows
// from this set, so mail that is hidden from them is not in it.

import { onChanges } from "../mailbox/changes.js";
import { dateOf, isVisible } from "../mailbox/entries.js";
import { visibleFolders } from "../mailbox/folders.js";
import { listAll } from "../mailbox/listing.js";
import { settings } from "../privacy/settings.js";
import { messageVisible } from "../privacy/visibility.js";
import { StoredRecord } from "../storage/record.js";
import { LATE, within } from "../timing/deadline.js";
import { mailboxOf } from "./sender.js";

/** @typedef {{total: number, newest: number, addresses: string[]}} Scan Of one folder. */
/** @typedef {{hidden: string, scans: Record<string, Scan>}} Scans */

/** How long a window waits for the set before it says "unknown". */
const PATIENCE_MS = 1_500;

const record = new StoredRecord(
  "correspondents",
  1,
  () => /** @type {Scans} */ ({ hidden: "", scans: {} }),
);
/** @type {Scans | undefined} */
let known;
/** Folders that must be read from their start. */
const spoiled = new Set();
/** @type {Promise<Set<string>> | undefined} */
let refreshing;

/** @param {string} folderId @param {Scan | undefined} before @returns {Promise<Scan>} */
async function scan(folderId, before) {
  const total = (await messenger.folders.getFolderInfo(folderId)).totalMessageCount ?? 0;
  if (before?.total === total) return before;
  let headers = before ? await listAll(folderId, { after: before.newest + 1000 }) : [];
  const kept = before && before.total + headers.length === total ? before : undefined;
  if (!kept) headers = await listAll(folderId);
  const addresses = new Set(kept?.addresses);
  let newest = kept?.newest ?? 0;
  for (const header of headers) {
    newest = Math.max(newest, dateOf(header));
    if (!isVisible(header)) continue;
    for (const recipient of [...header.recipients, ...header.ccList, ...header.bccList]) {
      addresses.add(mailboxOf(recipient).address);
    }
  }
  return { total, newest, addresses: [...addresses] };
}

async function refresh() {
  known ??= await record.load();
  const { hiddenAccounts, hiddenFolders, hiddenTags } = settings();
  const hidden = JSON.stringify([hiddenAccounts, hiddenFolders, hiddenTags]);
  const before = known.hidden === hidden ? known.scans : {};
  const folders = await visibleFolders();
  /** @type {Scans["scans"]} */
  const scans = {};
  for (const folder of folders) {
    // Parents come first, and Thunderbird takes what is below Sent for sent mail too.
    const sent = folder.specialUse.includes("sent") || Object.hasOwn(scans, folder.parentId ?? "");
    if (folder.virtual || !sent) continue;
    scans[folder.id] = await scan(
      folder.id,
      spoiled.delete(folder.id) ? undefined : before[folder.id],
    );
  }
  const ids = Object.keys({ ...known.scans, ...scans });
  const changed = ids.some((id) => scans[id] !== known?.scans[id]);
  known = { hidden, scans };
  if (changed) await record.save(known);
  return new Set(Object.values(scans).flatMap(({ addresses }) => addresses));
}

/** Lower-case addresses, or null while the set is being built. @returns {Promise<Set<string> | null>} */
export async function correspondents(patience = PATIENCE_MS) {
  refreshing ??= refresh().finally(() => {
    refreshing = undefined;
  });
  const addresses = await within(refreshing, patience).catch((error) => {
    console.warn("Draftsafe could not read the Sent folders", error);
    return null;
  });
  return addresses === LATE ? null : addresses;
}

export function startCorrespondents() {
  onChanges((changes) => {
    for (const change of changes) {
      if ("message" in change && !messageVisible(change.message))
        spoiled.add(change.message.folderId);
    }
  });
  correspondents();
}
