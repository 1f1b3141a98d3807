// The accounts and tags that agents may know of.

import { mayFetchBodies, settings } from "../privacy/settings.js";
import { accountVisible, tagVisible } from "../privacy/visibility.js";
import { RUN } from "../storage/identity.js";

let edits = 0;

/** Changes whenever `describeAccounts`, or a folder's special use, may have. */
export function layoutStamp() {
  return `${RUN}:${edits}:${settings().fetchBodies.join()}`;
}

export function watchAccounts() {
  const { accounts, identities, folders, messages } = messenger;
  const edited = () => void edits++;
  for (const source of [accounts, identities, messages.tags]) {
    for (const name of ["onCreated", "onUpdated", "onDeleted"]) {
      Reflect.get(source, name)?.addListener(edited);
    }
  }
  Reflect.get(folders, "onUpdated")?.addListener(edited);
}

export async function visibleTags() {
  const tags = await messenger.messages.tags.list();
  return tags
    .filter(({ key }) => tagVisible(key))
    .map(({ key, tag, color }) => ({ key, name: tag, color }));
}

export async function describeAccounts() {
  const accounts = await messenger.accounts.list(false);
  return {
    accounts: accounts
      .filter(({ id }) => accountVisible(id))
      .map((account) => ({
        id: account.id,
        name: account.name,
        type: account.type,
        identities: account.identities.map(({ id, name, email }) => ({ id, name, address: email })),
        fetchBodies: mayFetchBodies(account),
      })),
    tags: await visibleTags(),
  };
}
