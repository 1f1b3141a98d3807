// Thunderbird's events come out as one stream, in order, however long each takes to read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { changesSettled, onChanges, watchMailbox } from "../../addon/mailbox/changes.js";
import { pause } from "../../addon/timing/deadline.js";

test("a slow event keeps its place, and a lost one stops no other", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const fire = {};
  const events = (calls) =>
    new Proxy(calls, {
      get: (_, name) => calls[name] ?? { addListener: (listener) => (fire[name] ??= listener) },
    });
  const continueList = async (id) => {
    await pause(10);
    if (id === "lost") throw new Error("No such list.");
    return { messages: [{ headerMessageId: id }] };
  };
  globalThis.messenger = { messages: events({ continueList }), folders: events({}) };
  watchMailbox();
  const heard = [];
  onChanges((changes) => heard.push(...changes.map(({ kind }) => kind)));

  fire.onDeleted({ id: "slow", messages: [] });
  fire.onDeleted({ id: "lost", messages: [] });
  fire.onUpdated({ headerMessageId: "quick" });
  await changesSettled();
  assert.deepEqual(heard, ["removed", "changed"]);
  assert.equal(logged.mock.calls.length, 1);
});
