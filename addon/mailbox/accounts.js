// The accounts and tags that agents may know of.

import { mayFetchBodies } from "../privacy/settings.js";
import { accountVisible, tagVisible } from "../privacy/visibility.js";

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
