// Applies and undoes planned moves, for cleanups and for merges.

import { referenceOf } from "../mailbox/entries.js";
import { likenessOf } from "../mailbox/likeness.js";
import { locateAny } from "../mailbox/locate.js";
import { RUN } from "../storage/identity.js";
import { notRestored, settle } from "./kind.js";
import { alikeIn, move } from "./moving.js";
import { chunks, recheck } from "./targets.js";

/**
 * @typedef {import("../mailbox/entries.js").Header} Header
 * @typedef {import("./targets.js").MessageItem & {landed?: import("./targets.js").Reference}} MoveItem
 */

/** Reading it to decide is no change; a new star or tag says that the person wants it. @param {MoveItem} item @param {Header} header */
function newlyMarked({ marks }, { flagged, tags }) {
  return (flagged && !marks.flagged) || tags.some((tag) => !marks.tags.includes(tag));
}

/**
 * @template {MoveItem} I
 * @param {I[]} items Of one folder.
 * @param {string} folderId
 * @param {import("./kind.js").Begin<I>} begin
 */
export async function moveItems(items, folderId, begin) {
  if (!items.length) return;
  const info = await messenger.folders.getFolderInfo(items[0].message.folderId).catch(() => null);
  const mostOfIt = 2 * items.length >= (info?.totalMessageCount ?? Infinity);
  for (const chunk of chunks(items.toSorted((a, b) => a.message.date - b.message.date))) {
    const ready = (await recheck(chunk, mostOfIt ? "listed" : "asked")).filter(
      ({ item, header }) => {
        if (newlyMarked(item, header)) settle(item, "skipped", "marked");
        return item.outcome === "waiting";
      },
    );
    if (!ready.length) continue;
    await begin(ready.map(({ item }) => item));
    const results = await move(
      ready.map(({ header }) => header),
      folderId,
    );
    results.forEach((result, at) => {
      const { item } = ready[at];
      if (result.outcome === "done") {
        item.landed = result.landed;
        settle(item, "done");
      } else settle(item, result.outcome, result.reason, result.cause);
    });
  }
}

/**
 * The very message that each item put in the folder. Look-alikes are told apart by size, and
 * where that fails they are taken only if every one of them is ours.
 * @param {MoveItem[]} items @param {string} folderId
 * @returns {Promise<Map<MoveItem, Header | "twins">>}
 */
async function findLanded(items, folderId) {
  /** @type {Map<MoveItem, Header | "twins">} */
  const found = new Map();
  const hinted = items.filter(({ landed }) => landed?.run === RUN && landed.folderId === folderId);
  const headers = await locateAny(hinted.flatMap(({ landed }) => landed ?? []));
  headers.forEach((header, at) => {
    if (typeof header !== "string") found.set(hinted[at], header);
  });
  const rest = items.filter((item) => !found.has(item));
  if (!rest.length) return found;
  const taken = new Set([...found.values()].map((header) => Reflect.get(Object(header), "id")));
  const alike = await alikeIn(
    folderId,
    rest.map(({ message }) => message),
  );
  const nameOf = (/** @type {MoveItem} */ { landed, message }) =>
    `${(landed ?? message).size} ${likenessOf(message)}`;
  for (const same of Map.groupBy(rest, nameOf).values()) {
    const { landed, message } = same[0];
    const free = (alike.get(likenessOf(message)) ?? []).filter(({ id }) => !taken.has(id));
    const fitting = free.filter(({ size }) => size === (landed ?? message).size);
    // A server's size for a message changes once Thunderbird has downloaded it.
    const candidates = fitting.length || landed?.size === message.size ? fitting : free;
    same.forEach((item, at) => {
      if (candidates.length > same.length) found.set(item, "twins");
      else if (candidates[at]) found.set(item, candidates[at]);
    });
  }
  return found;
}

/**
 * @param {MoveItem[]} items Of one folder, all moved to `folderId`.
 * @param {string} folderId
 * @param {string} homeId Where they came from, by its present ID.
 */
export async function moveBack(items, folderId, homeId) {
  // A move that was cut off may never have happened.
  const doubted = items.filter(({ outcome }) => outcome === "unconfirmed");
  const home = await locateAny(doubted.map(({ message }) => ({ ...message, folderId: homeId })));
  const atHome = new Set(doubted.filter((_, at) => home[at] !== "not_found"));
  const found = await findLanded(items, folderId);
  const ready = items.flatMap((item) => {
    const header = found.get(item);
    if (atHome.has(item) && header) notRestored(item, "inBoth");
    else if (atHome.has(item)) settle(item, "restored");
    else if (header && header !== "twins") return [{ item, header }];
    else notRestored(item, header ?? "movedSince");
    return [];
  });
  for (const chunk of chunks(ready)) {
    const results = await move(
      chunk.map(({ header }) => header),
      homeId,
    );
    results.forEach((result, at) => {
      const { item, header } = chunk[at];
      item.landed = referenceOf(header);
      if (result.outcome === "done") settle(item, "restored");
      else
        settle(
          item,
          result.outcome === "failed" ? "done" : "unconfirmed",
          result.reason,
          result.cause,
        );
    });
  }
}
