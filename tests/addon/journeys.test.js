// When a message at the other end of a move counts as its arrival, though the source still lists it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settleAmong } from "../../addon/mail/journeys.js";
import { copyKeyOfHeader } from "../../addon/mail/messages.js";

const GMAIL = { all: { id: "All" }, bins: [{ id: "Trash" }] };
const copyIn = (folderId, id) => ({
  id,
  folder: { id: folderId, accountId: "account1" },
  headerMessageId: "one@mail.test",
  date: new Date(0),
  size: 100,
  author: "ada@mail.test",
  subject: "Notes",
});

const CASES = {
  "from All Mail to a label": [true, "All", "Label", GMAIL],
  "from All Mail to a bin": [false, "All", "Trash", GMAIL],
  "from a label to another": [false, "Kept", "Label", GMAIL],
  "on another server": [false, "All", "Label", undefined],
  "after a refusal": [false, "All", "Label", GMAIL, { outcome: "unconfirmed" }],
};

for (const [name, [counts, from, to, gmail, fault]] of Object.entries(CASES)) {
  test(`${name} it ${counts ? "counts" : "does not count"}`, () => {
    const journey = { header: copyIn(from, 1), number: 1, fault };
    const arrivals = Map.groupBy([copyIn(to, 2)], copyKeyOfHeader);
    assert.deepEqual(settleAmong(arrivals, [], [journey], to, gmail), []);
    assert.equal(journey.landed?.number, counts ? 2 : undefined);
  });
}
