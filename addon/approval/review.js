// Puts one plan at a time before the person, and gives back what they decided.

import { Countdown } from "../base/countdown.js";
import { LATE, within } from "../base/deadline.js";
import { notify, phrased, say } from "../base/words.js";
import { kindNamed } from "./kinds/table.js";
import { waitingItems } from "./plans/plan.js";

/** @typedef {"allow" | "deny" | "close" | "expire"} Verdict */

/**
 * @typedef {object} Showing
 * @property {import("./history.js").Request} request
 * @property {import("./plans/plan.js").Plan} plan
 * @property {Countdown} countdown
 * @property {(verdict: Verdict) => void} decide
 * @property {number} [windowId]
 * @property {number} [permissionTabId] Set once Allow is clicked but a permission is still missing.
 * @property {boolean} allowed
 * @property {boolean} undoable
 * @property {boolean} [asksPermission] Thunderbird's own prompt will follow Allow.
 */

const REVIEW_MS = 10 * 60 * 1000;
const [LOOK_MS, MAX_LOOKS] = [1_000, 15];
const SHORT_ITEMS = 3;
const NOTIFICATION = "review";

/** @type {Showing | undefined} */
let showing;

/** @param {string} id */
export function shown(id) {
  return showing?.request.id === id ? showing : undefined;
}

/** @param {import("./plans/plan.js").Plan} plan */
export async function lacksPermission({ origins }) {
  return origins !== undefined && !(await messenger.permissions.contains({ origins }));
}

/**
 * Thunderbird answers only once the window has had the focus, and never if it is closed before.
 * @param {string} url @param {{width: number, height: number}} size
 * @returns {Promise<number | undefined>} Its ID, unless it is gone. A late one closes itself.
 */
async function popup(url, size) {
  const opening = messenger.windows.create({ url, type: "popup", ...size });
  for (let looks = 0; looks < MAX_LOOKS; looks++) {
    const opened = await within(opening, LOOK_MS);
    if (opened !== LATE) return opened.id;
    const tabs = await messenger.tabs.query({ windowType: "popup" });
    const tab = tabs.find((it) => it.url === messenger.runtime.getURL(url));
    if (tab) return tab.windowId;
  }
}

/** @param {Showing} now */
async function open(now) {
  const { request, plan } = now;
  const isShort = plan.items.length <= SHORT_ITEMS && !plan.draft;
  const size = { width: 760, height: Math.min(isShort ? 520 : 720, screen.availHeight - 60) };
  const id = await popup(`/ui/review.html?request=${request.id}`, size);
  now.windowId = id;
  if (id === undefined) return now.decide("close");
  // It may have been closed before we knew its ID. The answer waits for the focus too.
  messenger.windows.update(id, { drawAttention: true }).catch(() => now.decide("close"));
  notify(
    say("reviewNotification"),
    phrased(plan.headline, waitingItems(plan).length),
    NOTIFICATION,
  );
}

/** Each may be gone already. @param {Showing} now */
async function putAway({ windowId, permissionTabId }) {
  await Promise.allSettled([
    messenger.notifications.clear(NOTIFICATION),
    windowId !== undefined && messenger.windows.remove(windowId),
    permissionTabId !== undefined && messenger.tabs.remove(permissionTabId),
  ]);
}

/**
 * @param {import("./history.js").Request} request
 * @param {import("./plans/plan.js").Plan} plan
 * @param {(verdict: Verdict) => Promise<void>} carryOut The window shows progress until it ends.
 */
export async function review(request, plan, carryOut) {
  /** @type {PromiseWithResolvers<Verdict>} */
  const { promise, resolve } = Promise.withResolvers();
  const countdown = new Countdown(REVIEW_MS);
  const stop = countdown.watch(() => resolve("expire"));
  const decide = (/** @type {Verdict} */ verdict) =>
    resolve(countdown.remaining() ? verdict : "expire");
  /** @type {Showing} */
  const now = {
    request,
    plan,
    countdown,
    decide,
    allowed: false,
    undoable: "undo" in kindNamed(request.kind),
  };
  showing = now;
  try {
    now.asksPermission = await lacksPermission(plan);
    await open(now);
    await carryOut(await promise);
  } finally {
    stop();
    showing = undefined;
    await putAway(now);
  }
}

/** @param {string} id @param {number[]} ticked The places in the plan of what stayed ticked. */
export async function allow(id, ticked) {
  const now = shown(id);
  if (!now || now.allowed || now.request.state !== "shown") return;
  now.allowed = true;
  const kept = new Set(ticked);
  now.plan.items.forEach((item, at) => {
    item.ticked = kept.has(at);
  });
  if (!(await lacksPermission(now.plan))) return now.decide("allow");
  // Asked for from a popup window, Thunderbird's prompt may never show.
  try {
    const url = `/ui/permission.html?request=${id}`;
    now.permissionTabId = (await messenger.tabs.create({ url })).id;
  } catch (error) {
    console.warn("Draftsafe could not ask for the permission", error);
    now.decide("close");
  }
}

/** The permission's tab takes over from the window. @param {string} id */
export async function permissionShown(id) {
  const now = shown(id);
  if (!now?.allowed || now.windowId === undefined) return;
  const { windowId } = now;
  now.windowId = undefined;
  await Promise.allSettled([messenger.windows.remove(windowId), raiseReview()]);
}

/** The person has answered Thunderbird's prompt. @param {string} id */
export async function permissionAnswered(id) {
  const now = shown(id);
  if (now?.allowed) now.decide((await lacksPermission(now.plan)) ? "deny" : "allow");
}

export async function raiseReview() {
  const { windowId, permissionTabId } = showing ?? {};
  const tab =
    permissionTabId === undefined
      ? undefined
      : await messenger.tabs.update(permissionTabId, { active: true });
  const id = tab?.windowId ?? windowId;
  if (id !== undefined) await messenger.windows.update(id, { focused: true });
}

export function watchReviewWindow() {
  messenger.windows.onRemoved.addListener((id) => {
    if (id === showing?.windowId) showing.decide("close");
  });
  messenger.tabs.onRemoved.addListener((id) => {
    if (id === showing?.permissionTabId) showing.decide("close");
  });
  messenger.notifications.onClicked.addListener((name) => {
    if (name === NOTIFICATION) raiseReview();
  });
}
