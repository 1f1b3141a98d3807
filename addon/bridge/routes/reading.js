// The routes that read. None changes anything in the mailbox, not even a read flag.

import { describeAccounts, layoutStamp } from "../../mailbox/accounts.js";
import { findContacts } from "../../mailbox/contacts.js";
import { entryOf } from "../../mailbox/entries.js";
import { countedFolders, visibleFolders } from "../../mailbox/folders.js";
import { readJournal } from "../../mailbox/journal.js";
import { listPage } from "../../mailbox/listing.js";
import { locate } from "../../mailbox/locate.js";
import { readRaw } from "../../mailbox/raw.js";
import { describeSelection } from "../../mailbox/selection.js";
import { logAccess } from "../../privacy/log.js";
import { published } from "../../privacy/settings.js";
import { profileName, RUN } from "../../storage/identity.js";
import { route } from "../dispatch.js";
import {
  flag,
  identifier,
  integer,
  list,
  object,
  oneOf,
  optional,
  reference,
  text,
} from "../shape.js";

const MAX_LOCATED = 2000;
const MAX_RAW_MESSAGES = 200;
const MAX_FOLDERS = 50_000;

const logLine = object({ kind: oneOf("search", "read", "index"), text: text(2000) });

export const READING_ROUTES = {
  accounts: route("reading", object({}), describeAccounts),
  folders: route(
    "reading",
    object({
      accountId: optional(identifier),
      folderIds: optional(list(identifier, MAX_FOLDERS)),
      counts: optional(flag),
    }),
    async ({ accountId, folderIds, counts }) => {
      const wanted = folderIds && new Set(folderIds);
      const folders = (await visibleFolders(accountId)).filter(({ id }) => wanted?.has(id) ?? true);
      return { folders: counts ? await countedFolders(folders) : folders };
    },
  ),
  "messages/list": route(
    "reading",
    object({
      folderId: optional(identifier),
      after: optional(integer()),
      before: optional(integer()),
      messageId: optional(text(100_000)),
      listId: optional(text(64)),
    }),
    listPage,
  ),
  "messages/locate": route(
    "reading",
    object({ references: list(reference, MAX_LOCATED) }),
    async ({ references }) => ({
      results: (await locate(references, "seen")).map((found) =>
        typeof found === "string" ? { error: found } : { entry: entryOf(found) },
      ),
    }),
  ),
  "messages/raw": route(
    "reading",
    object({
      references: list(reference, MAX_RAW_MESSAGES),
      purpose: oneOf("read", "search", "index"),
    }),
    readRaw,
  ),
  // It takes a line for the log too, so that a search of the index costs one round trip.
  journal: route(
    "reading",
    object({ cursor: optional(text(64)), log: optional(logLine) }),
    async ({ cursor, log }, { client }) => {
      if (log) await logAccess({ client, ...log });
      return {
        ...(await readJournal(cursor)),
        run: RUN,
        profile: await profileName(),
        layout: layoutStamp(),
        ...published(),
      };
    },
  ),
  selection: route("reading", object({}), describeSelection),
  contacts: route("reading", object({ query: text(500) }), ({ query }) => findContacts(query)),
  log: route("reading", logLine, async (line, { client }) => {
    await logAccess({ client, ...line });
    return {};
  }),
};
