// Resolves a request against the mailbox, and refuses what breaks a rule before any window opens.

import { correspondents } from "../approval/correspondents.js";
import { revealed, say } from "../ui/words.js";
import { chooseIdentity, keyOf, mailboxOf, peopleOf, visibleIdentities } from "./people.js";
import { invalid, requireFitting } from "./request.js";
import { readSource } from "./source.js";
import { warningsOf } from "./warnings.js";

/** @typedef {Awaited<ReturnType<typeof planMessage>>} Plan */

/** @param {import("../mailbox/entries.js").Reference} reference */
async function readOriginal(reference) {
  const { header, headers } = await readSource(reference, "answer");
  const people = await peopleOf(headers);
  return { header, people, accountId: reference.accountId };
}

/** @param {import("./request.js").Request} request */
export async function planMessage(request) {
  const { replyTo, replyAll = false, identityId } = request;
  requireFitting(request, Boolean(replyTo));
  if (!replyTo && replyAll) throw invalid("reply_all needs a message to answer.");
  if (!replyTo && !request.to) throw invalid("Give either to or a message to answer.");
  const original = replyTo && (await readOriginal(replyTo));
  const identity = chooseIdentity(await visibleIdentities(), identityId, original);
  return { identity, original, replyAll };
}

/** The person's own addresses, less those that would reveal a hidden account. */
export async function ownMailboxes() {
  return (await visibleIdentities()).map(mailboxOf);
}

/** In the words that the person reads, and the agent too. @param {import("./warnings.js").Facts} facts */
export async function warningsFor(facts) {
  const written = await correspondents();
  const addresses = new Set([...(written ?? []), ...(await ownMailboxes()).map(keyOf)]);
  const warnings = warningsOf(facts, { addresses, complete: written !== null });
  return warnings.map(({ key, values }) => say(key, ...values.map(revealed)));
}
