// Thunderbird's side of the sandbox's servers, and a record of the requests that add-ons make.

import { pause } from "./pause.sys.mjs";
import { folderOf, folders } from "./store.sys.mjs";

const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");

const [TURN_MS, ASK_AGAIN_MS, STALLED_MS, GIVE_UP_MS] = [10, 1_000, 20_000, 90_000];
const IDLE_TURNS = 5;

class Unanswered extends Error {}

/** @type {{addon: string, request: string}[]} */
let requests = [];

export function watch() {
  Services.obs.addObserver((/** @type {Privileged} */ subject) => {
    const { loadInfo, requestMethod, URI } = subject.QueryInterface(Ci.nsIHttpChannel);
    const addon = loadInfo.triggeringPrincipal.addonId;
    if (addon) requests.push({ addon, request: `${requestMethod} ${URI.spec}` });
  }, "http-on-modify-request");
}

/** @param {string} id */
export function takeRequests(id) {
  const taken = requests.filter(({ addon }) => addon === id);
  requests = [];
  return taken.map(({ request }) => request);
}

/** @param {boolean} offline */
export function setOffline(offline) {
  if (Services.io.offline !== offline) Services.io.offline = offline;
}

/** @param {string} certificate DER, in base64. @param {string[]} hosts @param {number} port */
export function trustWebServer(certificate, hosts, port) {
  const store = Cc["@mozilla.org/security/x509certdb;1"].getService(Ci.nsIX509CertDB);
  store.addCertFromBase64(certificate, "C,,");
  Services.prefs.setStringPref("network.dns.localDomains", hosts.join());
  Services.prefs.setStringPref("network.proxy.no_proxies_on", hosts.join());
  if (port !== 443) Services.prefs.setStringPref("network.socket.forcePort", `443=${port}`);
  Services.prefs.savePrefFile(null);
}

/**
 * @param {number} port @param {string} password
 * @param {{name: string, user: string, address: string, trash: string, places: Record<string, string>}} owner
 */
export async function addImapAccount(port, password, { name, user, address, trash, places }) {
  const origin = "imap://127.0.0.1";
  const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
  login.init(origin, null, origin, user, password, "", "");
  await Services.logins.addLoginAsync(login);
  const server = MailServices.accounts.createIncomingServer(user, "127.0.0.1", "imap");
  Object.assign(server, { port, password, prettyName: name, loginAtStartUp: false });
  server.authMethod = Ci.nsMsgAuthMethod.passwordCleartext;
  server.doBiff = false;
  server.setIntValue("spamLevel", 0);
  if (trash) Services.prefs.setStringPref(`mail.server.${server.key}.trash_folder_name`, trash);
  // Without subscriptions, 140 looks for the Trash at the top level alone, and makes one there.
  server.QueryInterface(Ci.nsIImapIncomingServer).usingSubscription = Boolean(trash);
  const identity = MailServices.accounts.createIdentity();
  Object.assign(identity, { email: address, fullName: "Robin Vale", smtpServerKey: "smtp1" });
  identity.valid = true;
  for (const [use, path] of Object.entries(places)) {
    identity.setUnicharAttribute(`${use}_folder`, `${server.serverURI}/${path}`);
  }
  const account = MailServices.accounts.createAccount();
  account.addIdentity(identity);
  account.incomingServer = server;
  Services.prefs.savePrefFile(null);
  return account.key;
}

/**
 * A folder that is busy with another job drops the request without a word, so it is made again.
 * @param {(listener: object) => void} begin
 * @param {number} againMs For one that has started: Thunderbird's own update takes its listener's place.
 */
async function finished(begin, againMs = Infinity, giveUpMs = GIVE_UP_MS) {
  /** @type {number | undefined} */
  let status;
  let started = false;
  const listener = {
    OnStartRunningUrl() {
      started = true;
    },
    OnStopRunningUrl(/** @type {unknown} */ _, /** @type {number} */ result) {
      status = result;
    },
  };
  for (let turn = 0; status === undefined; turn++) {
    if (turn * TURN_MS > giveUpMs) throw new Unanswered("The IMAP server did not answer.");
    if ((turn * TURN_MS) % (started ? againMs : ASK_AGAIN_MS) === 0) begin(listener);
    await pause(TURN_MS);
  }
  if (status) throw new Error(`IMAP failed with 0x${status.toString(16)}.`);
}

/** @param {string} key */
function serverOf(key) {
  const { incomingServer } = MailServices.accounts.getAccount(key);
  return incomingServer.QueryInterface(Ci.nsIImapIncomingServer);
}

/** @param {string} key @param {"trash" | "mark" | "remove"} model */
export function setDeleteModel(key, model) {
  const { MoveToTrash, IMAPDelete, DeleteNoTrash } = Ci.nsMsgImapDeleteModels;
  const models = { trash: MoveToTrash, mark: IMAPDelete, remove: DeleteNoTrash };
  serverOf(key).deleteModel = models[model];
  Services.prefs.savePrefFile(null);
}

/** @param {string} key */
export function disconnect(key) {
  serverOf(key).closeCachedConnections();
}

/** A connection reads the setting as it opens. @param {string} key @param {boolean} on */
export function setIdle(key, on) {
  serverOf(key).useIdle = on;
  disconnect(key);
}

/**
 * Thunderbird then asks after each folder again, and drops one for which that is cut off.
 * @param {string} key
 * @param {string[]} doubted To be dropped unless the server lists them, as all are after a start.
 */
export async function discover(key, doubted = []) {
  const server = serverOf(key);
  for (const id of doubted) {
    folderOf(id).QueryInterface(Ci.nsIMsgImapMailFolder).verifiedAsOnlineFolder = false;
  }
  await finished((it) => MailServices.imap.discoverAllFolders(server.rootFolder, it, null));
  // Between two jobs a connection is idle for a moment, and a download may outlast the wait.
  for (let turn = 0, idle = 0; idle < IDLE_TURNS && turn * TURN_MS < STALLED_MS; turn++) {
    await pause(TURN_MS);
    idle = server.allConnectionsIdle ? idle + 1 : 0;
  }
}

/** @param {string} key */
export function foldersOf(key) {
  return [...folders()]
    .filter(([id, folder]) => id.startsWith(`${key}://`) && !folder.noSelect)
    .map(([id]) => id);
}

/**
 * After hundreds of quick changes, 153 can take a folder for busy for good, and drops each update.
 * It is free again once a job of its own has ended, which may need a new connection.
 * @param {string} id
 */
export async function refresh(id, stalledMs = STALLED_MS) {
  const folder = folderOf(id).QueryInterface(Ci.nsIMsgImapMailFolder);
  const update = (/** @type {number} */ giveUpMs) =>
    finished((listener) => folder.updateFolderWithListener(null, listener), 3_000, giveUpMs);
  await update(stalledMs)
    .catch(async (error) => {
      if (!(error instanceof Unanswered)) throw error;
      console.warn(`${id} has stalled, so the harness connects anew.`);
      folder.server.closeCachedConnections();
      await finished((listener) => MailServices.imap.liteSelectFolder(folder, listener, null));
      await update(GIVE_UP_MS - stalledMs);
    })
    .catch((error) => {
      throw new Error(`${id} was not fetched. ${error.message}`);
    });
}

/** @param {string} id */
export async function download(id) {
  await finished((listener) => folderOf(id).downloadAllForOffline(listener, null));
}

/** On IMAP it also expunges, and it is the offline store that is compacted. @param {string} id */
export async function compact(id) {
  const folder = folderOf(id);
  // Thunderbird passes over a folder in which nothing was deleted.
  folder.msgDatabase.dBFolderInfo.expungedBytes ||= 1;
  let begun = false;
  await finished((listener) => {
    if (!begun) folder.compact(listener, null);
    begun = true;
  });
}
