// An account as planning sees it, and the waiting that every change to one needs.

import { Refusal } from "../bridge/refusal.js";
import { foldersOf } from "../mailbox/folders.js";
import { isRemote } from "../mailbox/remote.js";
import { accountVisible, folderVisible } from "../privacy/visibility.js";
import { LATE, within } from "../timing/deadline.js";

/**
 * @typedef {object} Account
 * @property {string} id
 * @property {string} name
 * @property {boolean} remote Its mail is on a server, which a change must reach.
 * @property {import("./places.js").Folder[]} tree Every folder.
 * @property {import("./places.js").Folder[]} visible Those that an agent may name.
 * @property {string} rootId
 */

/** With its server gone, Thunderbird can leave a call pending for good. */
const PATIENCE_MS = 30_000;

/** @param {messenger.accounts.MailAccount} account @returns {Account} */
function describe(account) {
  const tree = foldersOf(account);
  return {
    id: account.id,
    name: account.name,
    remote: isRemote(account),
    tree,
    visible: tree.filter(({ id }) => folderVisible(id)),
    rootId: account.rootFolder?.id ?? "",
  };
}

/** Hidden ones too. */
export async function readAccounts() {
  const accounts = await messenger.accounts.list(true);
  return new Map(accounts.map((account) => [account.id, describe(account)]));
}

/** @param {Map<string, Account>} accounts @param {string} id */
export function visibleAccount(accounts, id) {
  const account = accounts.get(id);
  if (account && accountVisible(id)) return account;
  throw new Refusal("not_found", `There is no account ${id}.`, "Call list_accounts.");
}

/** Offline, Thunderbird reports success for changes that no server has seen. @param {Account | undefined} account */
export function isOffline(account) {
  return Boolean(account?.remote) && !navigator.onLine;
}

export class NoAnswer extends Error {}

/** @template T @param {Promise<T>} work */
export async function answered(work) {
  const result = await within(work, PATIENCE_MS);
  if (result !== LATE) return result;
  throw new NoAnswer(`No answer came within ${PATIENCE_MS / 1000} s.`);
}
