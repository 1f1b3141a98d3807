// Which folder holds an account's snoozed mail. The bridge may import this.

/** Not translated: on IMAP every computer of the person's must mean the same folder. */
export const SNOOZED = "Snoozed";

/**
 * At the account's top level, or under the Inbox on servers that keep every folder there.
 * @param {{id?: string, accountId?: string, path?: string} | null | undefined} folder
 */
export function isSnoozedFolder(folder) {
  // A path may spell the Inbox in the person's language; an ID never does.
  const paths = [folder?.path, folder?.id?.replace(/^[^:]*:\//, "")];
  return paths.some((path) => /^(\/inbox)?\/snoozed$/i.test(path ?? ""));
}
