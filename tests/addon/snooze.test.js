// Where snoozed mail may go, and its table of states.

import assert from "node:assert/strict";
import { test } from "node:test";
import { homeOf, isSafe, STATES, snoozedFolderOf } from "../../addon/features/snooze/rules.js";
import { advance } from "../../addon/features/states.js";

const folder = (path, use, virtual = false) => ({
  id: `account1:/${path}`,
  path,
  specialUse: use ? [use] : [],
  virtual,
});
const inbox = folder("/Inbox", "inbox");

for (const use of ["drafts", "outbox", "templates", "trash", "junk"]) {
  test(`${use}, and whatever is in it, is neither a source nor a destination`, () => {
    const all = [inbox, folder("/Bin", use), folder("/Bin/Old"), folder("/Binder")];
    assert.deepEqual(
      all.map((it) => isSafe(it, all)),
      [true, false, false, true],
    );
    assert.throws(() => snoozedFolderOf([folder("/Snoozed", use)]), /snoozeUnsafeDestination/);
    assert.equal(homeOf("account1://Bin/Old", all.slice(1)), undefined);
  });
}

test("a saved search or the Sent folder cannot be Snoozed", () => {
  assert.throws(() => snoozedFolderOf([folder("/Snoozed", null, true)]), /UnsafeDestination/);
  assert.throws(() => snoozedFolderOf([folder("/Snoozed", "sent")]), /UnsafeDestination/);
});

test("Snoozed is found under an Inbox in any language, and not deeper", () => {
  const under = { ...folder("/INBOX/Snoozed"), path: "/Posteingang/Snoozed" };
  assert.equal(snoozedFolderOf([folder("/Old/Snoozed"), under]), under);
});

test("mail returns to the Inbox, or with none to where it was", () => {
  const work = folder("/Work");
  assert.equal(homeOf(work.id, [work, inbox]), inbox);
  assert.equal(homeOf(work.id, [work]), work);
  assert.equal(homeOf(work.id, []), undefined);
});

test("only mail at rest in Snoozed counts as taken by the person", () => {
  const items = Object.keys(STATES).map((state) => ({ id: state, state }));
  const left = advance(STATES, items, Object.keys(STATES), "take");
  assert.deepEqual(
    left.map(({ state }) => state),
    ["leaving", "returning"],
  );
  assert.equal(advance(STATES, items, ["leaving"], "finish"), items);
});
