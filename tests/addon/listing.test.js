// Thunderbird leaves a list pending for good when its folder's summary is closed under it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listAll } from "../../addon/thunderbird/messages.js";
import { startThunderbird } from "./thunderbird.js";

/** A folder whose second page never comes, on a clock where each wait ends at once. */
function stuck(t, meanwhile) {
  const folder = { id: "full" };
  const folders = {
    full: Array.from({ length: 101 }, (_, id) => ({ id, folder, size: 1, date: new Date(0) })),
  };
  startThunderbird({ folders }).messages.continueList = () => new Promise(() => meanwhile(folders));
  t.mock.method(globalThis, "clearTimeout", clearImmediate);
  return t.mock.method(globalThis, "setTimeout", (act, _, value) => setImmediate(act, value)).mock;
}

test("a list whose folder has been renamed fails after one wait", async (t) => {
  const waits = stuck(t, (folders) => delete folders.full);
  await assert.rejects(listAll("full"), { code: "conflict" });
  assert.equal(waits.calls.length, 2);
});

test("a list that never ends fails in the end", async (t) => {
  stuck(t, () => {});
  await assert.rejects(listAll("full"), { code: "conflict" });
});

test("any other failure keeps Thunderbird's words", async () => {
  startThunderbird({ folders: { full: [] } }).messages.list = () =>
    Promise.reject(new Error("No."));
  await assert.rejects(listAll("full"), /No\./);
});
