// One-click unsubscribe: the add-on's only network request.

import { answered } from "../../base/deadline.js";
import { forbidden, Refusal, wordsOf } from "../../base/refusal.js";
import { integer, list, object, optional, text } from "../../base/shape.js";
import { counted, say } from "../../base/words.js";
import { decodeFields } from "../../mail/encoded-words.js";
import { reference } from "../../mail/messages.js";
import { looksOf } from "../../mail/recognising.js";
import { open, readAccounts } from "../../privacy/view.js";
import { rolesOf } from "../plans/folder-roles.js";
import {
  addCautions,
  findTargets,
  foldersIn,
  itemOf,
  reason,
  recheck,
} from "../plans/named-messages.js";
import { inAccounts } from "../plans/places.js";
import { settle, waitingItems } from "../plans/plan.js";
import { fieldsOf, ONE_CLICK, offerOf, receivedAt } from "./one-click.js";

/**
 * @typedef {import("../plans/named-messages.js").MessageItem & {url?: string, arrived: number}} Item
 * @typedef {import("../plans/plan.js").Plan<Item>} Plan
 */

const MAX_SENDERS = 300;
const AT_ONCE = 6;
const POST_MS = 15_000;

/** `unknown` are senders that the caller found no mail from; they are only reported back. */
const takes = object({
  items: list(object({ id: integer(), reference, reason }), MAX_SENDERS),
  unknown: optional(list(text(320), MAX_SENDERS)),
});

/** @returns {Promise<Set<string>>} */
async function junkFolders() {
  const trees = (await readAccounts()).map(({ tree }) => tree);
  const junk = trees.flatMap((tree) =>
    tree.filter((folder) => rolesOf(folder, tree).includes("junk")),
  );
  return new Set(junk.map(({ id }) => id));
}

/** @param {import("../plans/named-messages.js").Header} header @param {number} id @returns {Promise<Item>} */
async function readOffer(header, id) {
  const base = itemOf(header, id);
  const opened = await answered(open(base.message));
  if (typeof opened === "string")
    throw new Refusal(opened, `There is no message ${id}.`, "Search again.");
  const fields = fieldsOf(opened.raw);
  await decodeFields(fields, ["list-unsubscribe", "list-unsubscribe-post"]);
  const offer = offerOf(fields);
  if (offer.way === "unsafe") {
    const message = `The unsubscribe address of message ${id} ${offer.fault}.`;
    throw forbidden(message, "Leave that sender out.");
  }
  const { name = "", address = "" } = base.sender ?? {};
  /** @type {Item} */
  const item = {
    ...base,
    about: { id, address },
    title: name ? `${name} <${address}>` : address,
    looks: looksOf(header),
    arrived: Math.max(base.message.date, receivedAt(fields)),
  };
  if (offer.way === "oneClick")
    return { ...item, url: offer.url, detail: say("unsubscribeAt", offer.host) };
  if (offer.way === "manual") settle(item, "manual", "manual");
  else settle(item, "skipped", "noOffer");
  return item;
}

/** @param {ReturnType<typeof takes>} ask @returns {Promise<Plan>} */
async function plan({ items: wanted, unknown = [] }) {
  const [headers, junk] = await Promise.all([findTargets(wanted), junkFolders()]);
  /** @type {Item[]} */
  const items = [];
  for (const [at, header] of headers.entries()) {
    const item = await readOffer(header, wanted[at].id);
    if (item.url && items.some(({ url }) => url === item.url))
      settle(item, "unchanged", "sameList");
    items.push(item);
  }
  const warnings = await addCautions(items);
  items.forEach((item, at) => {
    // Unsubscribing tells a spammer that the address is read.
    item.ticked = !headers[at].junk && !junk.has(item.message.folderId);
    item.cautions = item.cautions.filter((caution) => caution === "correspondent");
    if (!item.ticked) item.cautions.push("junk");
    item.sender = undefined; // One row each, so that every host is in view.
  });
  const headline = { key: "unsubscribe" };
  const reasons = [...new Set(wanted.flatMap(({ reason }) => reason || []))];
  return {
    headline,
    where: inAccounts(items, await readAccounts(false)),
    sections: [{ title: headline, reasons }],
    items,
    folderIds: foldersIn(items),
    warnings: [say("unsubscribeIsFinal"), ...warnings],
    origins: ["https://*/*"],
    result: unknown.length ? { noMailFrom: unknown } : {},
  };
}

/** Mail's dates have whole seconds. @param {Plan} plan @param {import("../trust.js").Hour} hour */
async function trusted(plan, { began, arrived, movedFrom }) {
  const junk = await junkFolders();
  return waitingItems(plan).every((item) => {
    const { messageId } = item.message;
    const wasJunk =
      !item.ticked || [...(movedFrom.get(messageId) ?? [])].some((id) => junk.has(id));
    return !wasJunk && item.arrived + 1000 <= began && !arrived.has(messageId);
  });
}

/** @param {Item} item */
async function post(item) {
  try {
    const response = await fetch(item.url ?? "", {
      method: "POST",
      // The default would list the person's languages.
      headers: { "Content-Type": "application/x-www-form-urlencoded", "Accept-Language": "*" },
      body: ONE_CLICK,
      // In the default mode Origin is the add-on's address, which is unique to this profile. The
      // host permission makes any host count as the same origin, so the status can still be read.
      mode: "same-origin",
      credentials: "omit",
      redirect: "manual",
      referrerPolicy: "no-referrer",
      cache: "no-store",
      signal: AbortSignal.timeout(POST_MS),
    });
    if (response.ok) settle(item, "done");
    else if (response.type === "opaqueredirect") settle(item, "unconfirmed", "redirected");
    else settle(item, "failed", "hostRefused", `HTTP ${response.status}`);
    await response.body?.cancel().catch(() => {}); // The answer's content is of no use.
  } catch (error) {
    settle(item, "unconfirmed", "hostSilent", wordsOf(error));
  }
}

/** @param {Plan} plan @param {import("../plans/plan.js").Begin<Item>} begin */
async function apply(plan, begin) {
  const waiting = waitingItems(plan);
  while (waiting.length) {
    const ready = (await recheck(waiting.splice(0, AT_ONCE))).map(({ item }) => item);
    await begin(ready);
    await Promise.all(ready.map(post));
  }
}

/** @type {import("../plans/plan.js").Kind<ReturnType<typeof takes>, Plan>} */
export const unsubscribe = {
  name: "unsubscribe",
  takes,
  plan,
  asked: ({ items }) => counted("unsubscribe", items.length),
  trusted,
  apply,
  once: true,
};
