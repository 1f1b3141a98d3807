// Reading an unsubscribe offer from the headers of a message.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fieldsOf, offerOf, receivedAt } from "../../addon/approval/kinds/one-click.js";

const POST = "List-Unsubscribe-Post: List-Unsubscribe=One-Click";
const offer = (...lines) => offerOf(fieldsOf(lines.join("\r\n")));

test("a folded HTTPS address is taken, and never the mailto beside it", () => {
  assert.deepEqual(
    offer("list-unsubscribe: <mailto:u@a.example>,", "\t<https://a.example/u?", " x=1>", POST),
    {
      way: "oneClick",
      url: "https://a.example/u?x=1",
      host: "a.example",
    },
  );
});

for (const [fault, addresses] of Object.entries({
  "is not HTTPS": ["http://a.example/"],
  "is an IP address": [
    "https://192.0.2.1/",
    "https://[2001:db8::1]/",
    "https://3221225985/",
    "https://0xc0.0.2.1/",
  ],
  "is a local name": [
    "https://localhost./",
    "https://router/",
    "https://nas.LOCAL/",
    "https://a.internal/",
    "https://a.home.arpa/",
  ],
  "carries a user name or password": ["https://bank.example@a.example/"],
})) {
  for (const address of addresses) {
    test(`${address} ${fault}`, () =>
      assert.deepEqual(offer(`List-Unsubscribe: <${address}>`, POST), { way: "unsafe", fault }));
  }
}

test("a page or a mailto alone is manual, and headers in the body are nothing", () => {
  assert.equal(offer("List-Unsubscribe: <https://a.example/>").way, "manual");
  assert.equal(offer("List-Unsubscribe: <mailto:u@a.example>", POST).way, "manual");
  assert.equal(offer("Subject: x", "", "List-Unsubscribe: <https://a.example/>", POST).way, "none");
});

test("arrival is the topmost Received", () => {
  const raw =
    "Received: by a; Tue, 3 Mar 2026\n 10:00:00 +0100 (CET)\nReceived: by b; 1 Jan 2001 00:00 +0000\n\n";
  assert.equal(receivedAt(fieldsOf(raw)), Date.parse("2026-03-03T09:00:00Z"));
});
