// What the person lets agents do and see. No route changes it.

import { randomHex } from "../storage/identity.js";
import { StoredRecord } from "../storage/record.js";

/**
 * @typedef {object} Settings
 * @property {"on" | "read_only" | "paused"} access
 * @property {boolean} index Whether the server may keep a search index.
 * @property {string[]} fetchBodies The IMAP accounts whose bodies may be fetched for it.
 * @property {string[]} hiddenAccounts
 * @property {string[]} hiddenFolders Each hides all that is below it.
 * @property {string[]} hiddenTags
 * @property {string} revision New whenever something may have become hidden.
 */

/** @type {StoredRecord<Settings>} */
const record = new StoredRecord("settings", 1, () => ({
  access: "on",
  index: true,
  fetchBodies: [],
  hiddenAccounts: [],
  hiddenFolders: [],
  hiddenTags: [],
  revision: randomHex(8),
}));
let current = record.empty();
/** @type {(() => Promise<void>)[]} */
const listeners = [];

export async function loadSettings() {
  current = await record.load();
  // What was hidden is unknown, so everything is until the person has looked.
  if (record.unreadable) current.access = "paused";
  await record.save(current);
}

/** @returns {Readonly<Settings>} */
export function settings() {
  return current;
}

/** What the server is told, in answers and in the settings file. */
export function published() {
  const { revision, access, index } = current;
  return { revision, access, index };
}

/** @param {() => Promise<void>} listener */
export function onPublishedChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<Settings>} change */
export async function changeSettings(change) {
  current = { ...current, ...change };
  await Promise.all([record.save(current), ...listeners.map((listener) => listener())]);
}

/** @param {{id: string, type: string}} account */
export function mayFetchBodies({ id, type }) {
  return ["none", "local", "pop3", "rss"].includes(type) || current.fetchBodies.includes(id);
}
