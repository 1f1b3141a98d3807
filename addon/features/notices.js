// Tells the person what went wrong while they were not looking. A notification can be missed, so a
// notice also stays in the toolbar popup until they dismiss it.

import { object, text } from "../bridge/shape.js";
import { randomHex } from "../storage/identity.js";
import { revealed, say } from "../ui/words.js";
import { announceChange, Shelf } from "./shelf.js";

const MAX_NOTICES = 100;
const MAX_TEXT = 500;

const shape = object({ id: text(32), title: text(MAX_TEXT), text: text(MAX_TEXT) });
export const noticeShelf = new Shelf("notices", 1, shape);
/** @type {ReturnType<typeof shape>[]} Those that could not be stored. */
let unstored = [];

/** Newest first. */
export function notices() {
  return [...noticeShelf.items, ...unstored].reverse();
}

/** @param {string} title @param {string} message */
export function notify(title, message) {
  messenger.notifications
    .create({ type: "basic", title: revealed(title), message, iconUrl: "/ui/icon.svg" })
    .catch((error) => console.warn("Draftsafe could not show a notification", error));
}

/** Never fails. @param {string} title @param {string} words */
export async function tell(title, words) {
  const notice = {
    id: randomHex(8),
    title: title.slice(0, MAX_TEXT),
    text: words.slice(0, MAX_TEXT),
  };
  notify(notice.title, notice.text);
  try {
    await noticeShelf.change((items) => [...items, notice].slice(-MAX_NOTICES));
  } catch {
    unstored = [...unstored, notice].slice(-MAX_NOTICES);
    announceChange();
  }
}

/** @param {string} key A string with the subject as `$1`. @param {{subject: string}} message */
export function about(key, { subject }) {
  return say(key, subject || say("noSubject"));
}

/** @param {string} id */
export async function dismiss(id) {
  unstored = unstored.filter((notice) => notice.id !== id);
  await noticeShelf.remove((notice) => notice.id === id);
  announceChange();
}
