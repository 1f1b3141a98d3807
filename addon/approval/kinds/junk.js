// Junk or not junk: the flag, and the move into or out of the account's Junk folder.
//
// Where a message moves, its flag goes on after it has arrived in Junk, and comes off both before it
// leaves and where it lands. So no periodic filter finds it flagged in the Inbox, and the junk filter,
// which judges whatever arrives unjudged, does not send it straight back.

import { invalid, Refusal } from "../../base/refusal.js";
import { flag, identifier, object, optional } from "../../base/shape.js";
import { counted, say } from "../../base/words.js";
import { specialFolder } from "../../mail/folder-names.js";
import { accountNamed } from "../../mail/folders.js";
import { referenceOf } from "../../mail/messages.js";
import { locate, readAccounts } from "../../privacy/view.js";
import { ownRoles, rolesOf } from "../plans/folder-roles.js";
import { findTargets, reason, targets } from "../plans/named-messages.js";
import { inAccounts } from "../plans/places.js";
import { appliedItems, waitingItems } from "../plans/plan.js";
import { cleanup, planMoves } from "./cleanup.js";
import { destinationOf } from "./destination.js";
import { flags, planEdit } from "./marks.js";

/**
 * @typedef {import("../../privacy/view.js").Account} Account
 * @typedef {import("../plans/plan.js").Writes} Writes
 * @typedef {import("./marks.js").Item} StayingItem
 * @typedef {Omit<import("./cleanup.js").Plan, "items"> & {items: (import("./cleanup.js").Item | StayingItem)[], junk: boolean}} Plan
 */

const takes = object({ messages: targets, junk: flag, folder: optional(identifier), reason });

/** @param {Account} account */
function junkFolder({ id, tree }) {
  const folder =
    specialFolder("junk", tree) ?? tree.find((it) => ownRoles(it, tree).includes("junk"));
  if (folder) return folder;
  const nextStep = "Trash the mail instead, or ask the person to choose one in Junk Settings.";
  throw new Refusal("unsupported", `The account ${id} has no Junk folder.`, nextStep);
}

/** Where mail that is not junk goes. @param {Account} account @param {string} [folder] */
function homeFolder(account, folder) {
  const { id, tree } = account;
  const home = folder
    ? destinationOf({ action: "move", folder }, account).to
    : specialFolder("inbox", tree);
  if (home && !rolesOf(home, tree).includes("junk")) return home;
  const message = home ? "Mail that is not junk cannot go to Junk." : `${id} has no Inbox.`;
  throw invalid(message, "Give the `folder` that it belongs in.");
}

/** The ID of the folder that a folder's mail moves to, or "" if it stays. @param {string} folderId @param {Account} account @param {ReturnType<typeof takes>} ask */
function goalFor(folderId, account, { junk, folder }) {
  const from = account.tree.find(({ id }) => id === folderId);
  if (!from) throw new Refusal("conflict", "A folder has just changed.", "Try again.");
  if (rolesOf(from, account.tree).includes("junk") === junk) return "";
  return (junk ? junkFolder(account) : homeFolder(account, folder)).id;
}

/** @param {ReturnType<typeof takes>} ask @returns {Promise<Plan>} */
async function plan(ask) {
  const { messages, junk, reason } = ask;
  if (junk && ask.folder !== undefined) {
    throw invalid("Junk goes to the account's Junk folder.", "Leave out `folder`.");
  }
  const [headers, accounts] = await Promise.all([findTargets(messages), readAccounts()]);
  const folders = new Map(headers.map(({ folder }) => [folder?.id ?? "", folder?.accountId ?? ""]));
  const goals = new Map(
    [...folders].map(([id, account]) => [id, goalFor(id, accountNamed(accounts, account), ask)]),
  );
  const byGoal = Map.groupBy(messages, (_, at) => goals.get(headers[at].folder?.id ?? ""));
  const batches = [...byGoal].flatMap(([folder, messages]) =>
    folder
      ? { messages, action: /** @type {const} */ ("move"), folder, createFolder: false, reason }
      : [],
  );
  const key = junk ? "junkOn" : "junkOff";
  const moving = batches.length ? await planMoves({ batches }) : undefined;
  const rest = byGoal.get("");
  const staying =
    rest && (await planEdit({ messages: rest, reason }, { junk, add: [], remove: [] }, { key }));
  const sections = (moving?.sections ?? []).map(({ title, reasons }) => ({
    title: /** @type {import("../plans/plan.js").Phrase} */ ({
      key: `${key}Move`,
      args: title.args?.slice(0, 1),
    }),
    reasons,
  }));
  for (const item of staying?.items ?? []) item.section = sections.length;
  sections.push(...(staying?.sections ?? []));
  const parts = [moving, staying].filter((part) => part !== undefined);
  const items = [...(moving?.items ?? []), ...(staying?.items ?? [])];
  const [first = 0, second] = new Set(waitingItems({ items }).map(({ section }) => section));
  return {
    headline: second === undefined ? sections[first].title : { key },
    where: moving ? inAccounts(items, accounts) : staying?.where,
    ...{ sections, items, junk, goals: moving?.goals ?? [] },
    folderIds: [...new Set(parts.flatMap(({ folderIds }) => folderIds))],
    warnings: [...new Set(parts.flatMap(({ warnings = [] }) => warnings))],
    rulesUnknown: parts.some(({ rulesUnknown }) => rulesUnknown),
  };
}

/**
 * `writes`, with a move that leaves the flag as given.
 * @param {Writes} writes @param {typeof locate} find @param {boolean} junk
 * @returns {Writes}
 */
function flagging(writes, find, junk) {
  /** @param {import("../plans/named-messages.js").Header | string} header */
  const set = async (header, value = junk) =>
    typeof header === "string"
      ? say("didNotChange")
      : writes.mark(header, { junk: value, add: [], remove: [] });

  /** @type {Writes["move"]} */
  async function moveThenFlag(headers, folderId) {
    const results = await writes.move(headers, folderId);
    const moved = results.filter((result) => result.outcome === "done");
    const landed = await find(moved.map(({ landed }) => landed));
    const faults = await Promise.all(landed.map((header) => set(header)));
    const faultOf = new Map(moved.map((result, at) => [result, faults[at]]));
    return results.map((result) => {
      const cause = result.outcome === "done" && faultOf.get(result);
      return cause ? { outcome: "unconfirmed", reason: "junkNotSet", cause } : result;
    });
  }

  /** @type {Writes["move"]} */
  async function flagThenMove(headers, folderId) {
    const faults = await Promise.all(headers.map((header) => set(header)));
    const ready = headers.filter((_, at) => !faults[at]);
    // On IMAP the flag and the move are sent apart, so the old flag may arrive with the message.
    const results = ready.length ? await moveThenFlag(ready, folderId) : [];
    // What did not move is as it was.
    const stayed = ready.filter((header, at) => header.junk && results[at].outcome === "failed");
    for (const header of await find(stayed.map(referenceOf))) await set(header, true);
    let at = 0;
    return faults.map((cause) =>
      cause ? { outcome: "failed", reason: "thunderbird", cause } : results[at++],
    );
  }

  return { ...writes, move: junk ? moveThenFlag : flagThenMove };
}

/** The plan as each of the two kinds knows it. @param {Plan} plan */
function partsOf(plan) {
  const stays = (/** @type {Plan["items"][number]} */ item) => "edit" in item;
  return {
    moving: { ...plan, items: plan.items.filter((item) => !stays(item)) },
    staying: { ...plan, items: plan.items.filter(stays) },
  };
}

/** @type {import("../plans/plan.js").Kind<ReturnType<typeof takes>, Plan>} */
export const junk = {
  name: "junk",
  takes,
  plan,
  asked: ({ messages, junk }) => counted(junk ? "junkOn" : "junkOff", messages.length),
  // No trust hour covers it: it teaches a provider's filter, which no Undo takes back.
  async apply(plan, begin, writes) {
    const { moving, staying } = partsOf(plan);
    await cleanup.apply(moving, begin, flagging(writes, locate, plan.junk));
    await flags.apply(staying, begin, writes);
    const remote = (await readAccounts(false)).filter((it) => it.remote).map(({ id }) => id);
    if (appliedItems(plan).some(({ message }) => remote.includes(message.accountId)))
      plan.result = { serverConfirmed: false, note: say("serverUnconfirmed") };
  },
  async undo(plan, writes, reads) {
    const { moving, staying } = partsOf(plan);
    await flags.undo?.(staying, writes, reads);
    for (const [was, items] of Map.groupBy(moving.items, ({ marks }) => Boolean(marks.junk))) {
      // Mail whose flag the request did not change keeps whatever it has now.
      const back = was === plan.junk ? writes : flagging(writes, reads.locate, was);
      await cleanup.undo?.({ ...moving, items }, back, reads);
    }
  },
};
