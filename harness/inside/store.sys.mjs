// Makes folders and puts mail in them, below the WebExtension API: its `import` takes a tenth of a
// second for each message and refuses a Message-ID that the folder already has.

import { extension } from "./addons.sys.mjs";
import { pause } from "./pause.sys.mjs";

const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const { folderURIToPath } = ChromeUtils.importESModule(
  "resource:///modules/ExtensionAccounts.sys.mjs",
);

const APPEND = 0x02 | 0x10;
const FLAGS = {
  Drafts: Ci.nsMsgFolderFlags.Drafts,
  Templates: Ci.nsMsgFolderFlags.Templates,
  Sent: Ci.nsMsgFolderFlags.SentMail,
  Archives: Ci.nsMsgFolderFlags.Archive,
  Junk: Ci.nsMsgFolderFlags.Junk,
};

/** @type {Map<string, string>} By URI. Working one out is most of the cost of a walk. */
const paths = new Map();

/** @param {string} key An account's. @param {Privileged} folder */
function idOf(key, { URI }) {
  if (!paths.has(URI)) paths.set(URI, folderURIToPath(key, URI));
  return `${key}:/${paths.get(URI)}`;
}

/** Every folder that holds mail of its own, by its WebExtension ID.
 * @returns {Map<string, Privileged>} */
export function folders() {
  const all = new Map();
  for (const { key, incomingServer } of MailServices.accounts.accounts) {
    for (const folder of incomingServer.rootFolder.descendants) all.set(idOf(key, folder), folder);
  }
  return all;
}

/** @param {string} id */
export function folderOf(id) {
  const folder = folders().get(id);
  if (!folder) throw new Error(`There is no folder ${id}.`);
  return folder;
}

/** Whether Thunderbird can list it. An mbox needs a summary file that fits it.
 * @param {Privileged} folder */
export function isSummarised(folder) {
  if (!(folder instanceof Ci.nsIMsgLocalMailFolder)) return true;
  if (folder.getFlag(Ci.nsMsgFolderFlags.Virtual)) return true;
  // Asking would turn a missing summary into a stale one.
  if (!folder.databaseOpen && !folder.summaryFile.exists()) return false;
  try {
    return Boolean(folder.getDatabaseWOReparse());
  } catch {
    return false;
  }
}

/** @param {string} id */
export function hasSummary(id) {
  return isSummarised(folderOf(id));
}

/** @param {Privileged} folder @returns {Privileged[]} */
export function headersIn(folder) {
  if (folder.getFlag(Ci.nsMsgFolderFlags.Virtual) || folder.noSelect) return [];
  return isSummarised(folder) ? [...folder.messages] : [];
}

/** @param {Privileged} folder */
export async function idle(folder) {
  while (folder instanceof Ci.nsIMsgLocalMailFolder && folder.locked) await pause(5);
}

/** What opening the folder does, if its summary is missing or stale. @param {string} id */
export async function summarise(id) {
  const folder = folderOf(id);
  await idle(folder);
  if (isSummarised(folder)) return;
  try {
    folder.getDatabaseWithReparse(null, null);
  } catch (/** @type {Privileged} */ error) {
    if (!folder.locked) throw error; // It also throws to say that it has begun.
  }
  do await pause(5);
  while (folder.locked);
}

/** Has Thunderbird let go of the summary, as it does when a folder is idle. @param {string} id */
function closeSummary(id) {
  const folder = folderOf(id).QueryInterface(Ci.nsIMsgLocalMailFolder);
  folder.msgDatabase = null;
  (folder.forceDBClosed ?? folder.ForceDBClosed).call(folder);
}

/**
 * In one turn, so that nothing opens the summary in between.
 * @param {string} id @param {string | null} mail To append, a character a byte. Null deletes the summary.
 */
export function spoilSummary(id, mail) {
  closeSummary(id);
  const { filePath, summaryFile } = folderOf(id);
  if (mail === null) return summaryFile.remove(false);
  const out = Cc["@mozilla.org/network/file-output-stream;1"].createInstance(
    Ci.nsIFileOutputStream,
  );
  out.init(filePath, APPEND, 0o600, 0);
  out.write(mail, mail.length);
  out.close();
}

export function prepare() {
  for (const [id, folder] of folders()) {
    const flag = FLAGS[/** @type {keyof FLAGS} */ (id.split("://")[1])];
    if (flag && folder.server.type === "pop3") folder.setFlag(flag);
  }
}

/** @param {string} id @returns {string} The ID, which for some names Thunderbird spells otherwise. */
export function makeFolder(id) {
  if (folders().has(id)) return id;
  const [key, path] = id.split("://");
  const account = MailServices.accounts.getAccount(key);
  if (!account) throw new Error(`There is no account ${key}.`);
  let folder = account.incomingServer.rootFolder;
  for (const name of path.split("/")) {
    if (!folder.getChildNamed(name)) folder.createSubfolder(name, null);
    folder = folder.getChildNamed(name);
  }
  return idOf(key, folder);
}

/** Has Thunderbird leave an IMAP folder's bodies on the server. @param {string} id */
export function keepOnlyHeaders(id) {
  folderOf(id).clearFlag(Ci.nsMsgFolderFlags.Offline);
}

/** @param {string} id */
export function removeFolder(id) {
  const folder = folderOf(id);
  folder.parent.propagateDelete(folder, true);
}

/**
 * @param {string} id @param {string[]} mail One character for each byte.
 * @param {{read: boolean, flagged: boolean, tags: string[]}} state
 */
export function deliver(id, mail, { read, flagged, tags }) {
  const folder = folderOf(id).QueryInterface(Ci.nsIMsgLocalMailFolder);
  const headers = folder.addMessageBatch(mail);
  if (read) folder.markMessagesRead(headers, true);
  if (flagged) folder.markMessagesFlagged(headers, true);
  if (tags.length) folder.addKeywordsToMessages(headers, tags.join(" "));
  // What a download ends with, and what tells add-ons of new mail.
  folder.callFilterPlugins(null);
  folder.msgDatabase.commit(Ci.nsMsgDBCommitType.kLargeCommit);
}

/** Thunderbird would tell add-ons of the folder's new count after 200 ms. @param {string} id */
export function announceCount(id) {
  const { folderTracker } = extension("seeder@harness.invalid").apiManager.global;
  const folder = folderOf(id);
  const later = folderTracker?.deferredInfoNotifications.get(folder);
  if (!later?.isArmed) return;
  later.disarm();
  folderTracker.emitPendingInfoNotification(folder);
}

/** @param {string} id @param {string} mbox A file that is used up. */
export async function fill(id, mbox) {
  const folder = folderOf(id).QueryInterface(Ci.nsIMsgLocalMailFolder);
  if (folder.getTotalMessages(false) > 0)
    throw new Error(`${id} has mail already. Use a new folder.`);
  // In one turn: whoever listed the folder in between would leave it a summary of no mail.
  const file = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
  file.initWithPath(mbox);
  closeSummary(id);
  if (folder.summaryFile.exists()) folder.summaryFile.remove(false);
  file.moveTo(folder.filePath.parent, folder.filePath.leafName);
  await summarise(id);
}

/** @param {string[]} messageIds @param {string | null} source */
export function numbers(messageIds, source) {
  const headers = (source ? [folderOf(source)] : [...folders().values()]).flatMap(headersIn);
  const { messageManager } = extension("seeder@harness.invalid");
  return messageIds.flatMap((messageId) => {
    const copies = headers.filter((header) => header.messageId === messageId);
    if (!copies.length) throw new Error(`There is no message <${messageId}>.`);
    return copies.map((header) => messageManager.convert(header).id);
  });
}

/** @param {string} name @param {string} color */
export function makeTag(name, color) {
  if (!MailServices.tags.getKeyForTag(name)) MailServices.tags.addTag(name, color, "");
  return MailServices.tags.getKeyForTag(name);
}

/** @param {string} name @param {string} address */
export function addContact(name, address) {
  const card = Cc["@mozilla.org/addressbook/cardproperty;1"].createInstance(Ci.nsIAbCard);
  card.displayName = name;
  card.primaryEmail = address;
  MailServices.ab.getDirectory("jsaddrbook://abook.sqlite").addCard(card);
}
