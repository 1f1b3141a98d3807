// P1: nothing that an agent can reach imports, or names, the code that sends.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const ADDON = new URL("../../addon/", import.meta.url);
const SENDER = "features/later/send.js";
const scripts = readdirSync(ADDON, { recursive: true }).filter((name) => name.endsWith(".js"));
const read = (name) => readFileSync(new URL(name, ADDON), "utf8");
const code = (name) => read(name).replace(/^\s*\/\/.*?$|\/\*\*.*?\*\//gms, "");

/** Modules that are imported, and scripts that are put into a composer. */
const LOADS = /(?:\bfrom|\bimport|\bfile:)\s*\(?\s*"([^"]+\.js)"/g;
const SENDS = /\bsendMessage\b|\b(?:compose|messages)\.send\b/;
/** What would let code load or call something that these checks cannot see. */
const OPAQUE = /\bimport\s*\(|\beval\s*\(|\bFunction\s*\(|\bmessenger(?:\.\w+)?\s*\[/;

function reachedFrom(...roots) {
  const reached = new Set(roots);
  for (const name of reached) {
    for (const [, path] of code(name).matchAll(LOADS)) {
      reached.add(posix.resolve("/", posix.dirname(name), path).slice(1));
    }
  }
  return [...reached];
}

const agents = reachedFrom(
  "background.js",
  ...scripts.filter((name) => /^(bridge|approval|compose)\//.test(name)),
);

test("one module sends, and the person's features reach it", () => {
  // `tabs.sendMessage` talks to a script in a window, and has nothing to do with mail.
  assert.deepEqual(
    scripts.filter((name) => /(?<!\btabs\.)\bsendMessage\b/.test(code(name))),
    [SENDER],
  );
  assert.ok(reachedFrom("features/start.js").includes(SENDER));
});

test("nothing that an agent can reach names a way to send, or hides what it calls", () => {
  assert.ok(agents.includes("compose/editor.js"));
  assert.deepEqual(
    agents.filter((name) => SENDS.test(code(name)) || OPAQUE.test(code(name))),
    [],
  );
});

test("the same look does find one, and only among the person's features", () => {
  const senders = scripts.filter((name) => SENDS.test(code(name)));
  assert.ok(senders.includes(SENDER));
  assert.deepEqual(
    senders.filter((name) => !name.startsWith("features/")),
    [],
  );
});

test("the permission to send is not among those granted at install", () => {
  const { permissions } = JSON.parse(read("manifest.json"));
  assert.deepEqual(
    permissions.filter((name) => name.endsWith(".send")),
    [],
  );
});

test("no import leads from an agent's side to Send later, Snooze or the settings' controls", () => {
  const apart =
    /^features\/(later\/|snooze\/(?!folder)|start|followups\/marking)|^privacy\/controls/;
  assert.deepEqual(
    agents.filter((name) => apart.test(name)),
    [],
  );
});

test("nor does that side use what the background page offers the person's pages", () => {
  const offered = /(?<![/\w-])(features|privacy)\.\w|fromBackground\("(features|privacy)/;
  assert.deepEqual(
    agents.filter((name) => offered.test(code(name))),
    [],
  );
});
