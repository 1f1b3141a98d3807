// The toolbar button's badge: how many follow-ups are overdue, and "!" while a notice waits.

import { onChanges } from "../mailbox/changes.js";
import { likenessOf } from "../mailbox/likeness.js";
import { keepDoing } from "./clock.js";
import { dueDates, listFollowUps } from "./followups/list.js";
import { notices } from "./notices.js";
import { announceChange, changes } from "./shelf.js";
import { dayOf } from "./times.js";

/** The day for which the badge is right, if any. */
let rightFor = "";

/** @param {() => boolean} troubled */
async function paint(troubled) {
  const today = dayOf(Date.now());
  if (rightFor === today) return;
  rightFor = today;
  // Listing looks through every folder, so it is done only when it could find something.
  const any = dueDates.items.some(({ due }) => due < today);
  const overdue = any ? (await listFollowUps()).filter((it) => it.overdue).length : 0;
  const text = `${overdue || ""}${notices().length || troubled() ? "!" : ""}`;
  await messenger.browserAction.setBadgeText({ text });
}

/** @param {() => boolean} troubled Whether a stored list cannot be read. */
export async function startBadge(troubled) {
  await messenger.browserAction.setBadgeBackgroundColor({ color: "#B3261E" });
  changes.addEventListener("change", () => {
    rightFor = "";
  });
  onChanges((batch) => {
    const dated = new Set(dueDates.items.map(likenessOf));
    const touched = batch.some(
      (it) =>
        it.kind === "folder" ||
        ("message" in it && dated.has(likenessOf(it.message))) ||
        ("from" in it && dated.has(likenessOf(it.from))),
    );
    if (touched) announceChange();
  });
  keepDoing(() =>
    paint(troubled).catch((error) => {
      rightFor = "";
      throw error;
    }),
  );
}
