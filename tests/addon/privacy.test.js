// What stays hidden as mail moves, and the person's log.

import assert from "node:assert/strict";
import { test } from "node:test";
import { hiddenAfterMove, Ledger } from "../../addon/privacy/ledger.js";
import { MAX_LINES, withLine } from "../../addon/privacy/log.js";

const rules = {
  folderHidden: (id) => id.startsWith("a://Secret"),
  hiddenTags: ["private"],
  isOrdinary: (id) => id !== "a://Trash",
};
const at = (name, tags = []) => ({ folderId: `a://${name}`, messageId: "m", date: 5, tags });
const arrived = (...place) => ({ kind: "arrived", message: at(...place) });
const changed = (...place) => ({ kind: "changed", message: at(...place) });
const moved = (from, ...to) => ({ kind: "moved", from: at(from), message: at(...to) });
const renamed = { kind: "folder", previousId: "a://Secret", folderId: "a://Secret2" };
const tagged = changed("Inbox", ["private"]);

for (const [story, hidden, ...changes] of [
  ["arrives in an ordinary folder", false, arrived("Inbox")],
  ["arrives in a hidden folder", true, arrived("Secret")],
  ["is moved out by the person", false, arrived("Secret"), moved("Secret", "Inbox")],
  ["is deleted to Trash", true, arrived("Secret"), moved("Secret", "Trash")],
  ["vanishes", true, arrived("Secret"), { kind: "removed", from: at("Secret") }],
  ["has a copy that moves", true, arrived("Secret"), moved("Inbox", "Work")],
  ["leaves one of two", true, arrived("Secret"), arrived("Secret/B"), moved("Secret", "Inbox")],
  [
    "passes through two",
    false,
    arrived("Secret"),
    moved("Secret", "Secret/B"),
    moved("Secret/B", "Inbox"),
  ],
  ["leaves a renamed folder", false, arrived("Secret"), renamed, moved("Secret2", "Inbox")],
  ["is tagged", true, tagged],
  ["is tagged and untagged", false, tagged, changed("Inbox")],
  ["is tagged, and a copy is read", true, tagged, changed("All")],
  ["is tagged and moves where tags are lost", true, tagged, moved("Inbox", "Work")],
  ["is untagged after a move", false, tagged, moved("Inbox", "Work", ["private"]), changed("Work")],
]) {
  test(`mail that ${story} is ${hidden ? "hidden" : "visible"}`, () => {
    const ledger = new Ledger();
    for (const change of changes) ledger.follow(change, rules);
    assert.equal(ledger.has("m"), hidden);
  });
}

test("forgetting a place shows only what no other place hides", () => {
  const ledger = new Ledger();
  ledger.hide("a://One", null, "both");
  ledger.hide("a://One", null, "only");
  ledger.hide("a://Two", "private", "both");
  ledger.forget(({ tag }) => !tag);
  assert.deepEqual([ledger.has("both"), ledger.has("only")], [true, false]);
});

test("a hidden folder stays hidden when it or a folder above it moves", () => {
  const hidden = ["a://Work/HR", "a://Workshop"];
  const move = { before: "a://Work", after: "a://Job", wouldShow: false };
  assert.deepEqual(hiddenAfterMove(hidden, move), [...hidden, "a://Job/HR"]);
  const out = { before: "a://Work/HR/Pay", after: "a://Pay", wouldShow: true };
  assert.deepEqual(hiddenAfterMove(hidden, out), [...hidden, "a://Pay"]);
});

test("the log is bounded, and indexing is one line", () => {
  let log = [];
  for (let at = 0; at < 2 * MAX_LINES; at++) {
    log = withLine(log, { at, client: "c", kind: "read", text: `${at}` });
    log = withLine(log, { at, client: "c", kind: "index", text: `${at}` });
  }
  assert.equal(log.length, MAX_LINES);
  assert.equal(log.filter(({ kind }) => kind === "index").length, 1);
  assert.equal(log.at(-2).text, `${2 * MAX_LINES - 1}`);
});
