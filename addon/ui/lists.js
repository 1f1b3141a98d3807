// The person's lists in the toolbar popup: notices, follow-ups, scheduled and snoozed mail.

import { dayInWords, dayOf, timeInWords } from "../base/times.js";
import { turns } from "../base/turns.js";
import { counted, say } from "../base/words.js";
import { onRealClick } from "./click.js";
import { askFor, OPTIONAL } from "./optional-permissions.js";
import { byId, el, fromBackground, untrusted } from "./page.js";

/** More would make the popup slow to open. */
const MAX_ROWS = 200;

/** @type {import("../features/wiring/start.js").Features} */
const features = await fromBackground("features");
const problem = el("p", {
  id: "features-problem",
  class: "notice danger",
  role: "alert",
  hidden: true,
});
const [above, below] = [el("div"), el("div")];
const followUps = el("section", { id: "follow-ups", "aria-label": say("followUpList") });
const contacts = el(
  "button",
  { id: "enable-contacts", class: "link", type: "button" },
  say("contactsTitle"),
);

/** @param {unknown} error */
function show(error) {
  problem.textContent = features.explain(error);
  problem.hidden = false;
  problem.scrollIntoView();
}

/** @param {string} key Of its words. @param {string} about @param {() => Promise<unknown>} act */
function action(key, about, act) {
  const label = `${say(key)}: ${about}`;
  const button = el("button", { type: "button", "data-act": key, "aria-label": label }, say(key));
  onRealClick(button, () => {
    problem.hidden = true;
    act().catch(show);
  });
  return button;
}

/** @param {Node} first @param {Node} second @param {(Node | false)[]} rest */
function row(first, second, ...rest) {
  const lines = [el("div", { class: "clip" }, first), el("small", { class: "clip quiet" }, second)];
  return el("li", { class: "row" }, el("div", { class: "grow" }, ...lines), ...rest);
}

/** @template T @param {readonly T[]} items @param {(item: T) => Node} rowOf */
function listOf(items, rowOf) {
  const more = items.length - MAX_ROWS;
  const rest = more > 0 && el("li", { class: "quiet" }, counted("listMore", more));
  return el("ul", { class: "plain" }, ...items.slice(0, MAX_ROWS).map(rowOf), rest);
}

/** @param {string} id @param {string} key @param {HTMLElement} list */
function section(id, key, list) {
  const attributes = { id, "aria-label": say(key), hidden: !list.firstChild };
  return el("section", attributes, el("h2", {}, say(key)), list);
}

/** @param {string} title @param {string} text @param {Node} button */
function notice(title, text, button) {
  const words = [el("strong", {}, untrusted(title)), el("small", {}, text)];
  return el("li", { class: "row notice caution" }, el("div", { class: "grow" }, ...words), button);
}

const subjectOf = (/** @type {{subject: string}} */ it) => it.subject || say("noSubject");

/** Keeps the keyboard's place. @param {HTMLElement} part @param {Node[]} children */
function refill(part, ...children) {
  const buttons = () => [...part.querySelectorAll("button")];
  const at = buttons().findIndex((button) => button.matches(":focus"));
  part.replaceChildren(...children);
  if (at >= 0) (buttons()[at] ?? buttons().at(-1))?.focus();
}

function drawOwn() {
  const { notices, unreadable, scheduled, snoozed } = features.overview();
  const told = listOf(notices, ({ id, title, text }) =>
    notice(
      title,
      text,
      action("noticeDismiss", title, () => features.dismiss(id)),
    ),
  );
  for (const name of unreadable) {
    const again = action("listStartAgain", say(name), () => features.startAgain(name));
    told.prepend(notice(say("listUnreadable", say(name)), say("storeUnreadable"), again));
  }
  const toSend = listOf(scheduled, (item) =>
    row(
      untrusted(subjectOf(item)),
      untrusted(`${timeInWords(item.due)} · ${[...item.to, ...item.cc, ...item.bcc].join(", ")}`),
      item.state === "scheduled"
        ? action("laterCancel", subjectOf(item), () => features.cancelSend(item.id))
        : el("span", { class: "chip" }, say("laterSending")),
    ),
  );
  const away = listOf(snoozed, (item) =>
    row(
      untrusted(subjectOf(item)),
      untrusted(`${timeInWords(item.due)} · ${item.author}`),
      action("snoozeReturnNow", subjectOf(item), () => features.wakeNow(item.id)),
    ),
  );
  refill(above, section("notices", "noticeList", told), section("scheduled", "laterList", toSend));
  refill(below, section("snoozed", "snoozeList", away));
}

/** @param {string} due @param {boolean} overdue */
function dueChip(due, overdue) {
  if (due === dayOf(Date.now())) return el("span", { class: "chip caution" }, say("dueToday"));
  const words = overdue ? say("followUpOverdue", dayInWords(due)) : dayInWords(due);
  return el("span", { class: overdue ? "chip danger" : "chip" }, words);
}

async function drawFollowUps() {
  const list = listOf(await features.listFollowUps(), ({ header, due, overdue }) => {
    const open = el("button", { type: "button", class: "link clip" }, untrusted(subjectOf(header)));
    open.addEventListener("click", () =>
      features.showMessage(header).then(() => window.close(), show),
    );
    return row(
      open,
      el("span", {}, due && dueChip(due, overdue), due && " ", untrusted(header.author)),
      action("followUpDone", subjectOf(header), () => features.finishFollowUp([header])),
    );
  });
  const body = list.firstChild ? list : el("p", { class: "quiet" }, say("followUpNone"));
  refill(followUps, el("h2", {}, say("followUpList")), body);
}

const inTurn = turns();

function draw() {
  drawOwn();
  return inTurn(drawFollowUps).catch(show);
}

contacts.hidden = await messenger.permissions.contains(OPTIONAL.contacts);
onRealClick(contacts, () => askFor("contacts").then(() => window.close()));
new BroadcastChannel("features").onmessage = draw;
// Shown whole, or a button would move from under the pointer as the list comes in.
await draw();
byId("features").append(problem, above, followUps, below, contacts);
