// P1: nothing that an agent can reach imports, or names, the code that sends.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";

const ADDON = new URL("../../addon/", import.meta.url);
const SENDER = "features/later/send.js";
const scripts = readdirSync(ADDON, { recursive: true }).filter((name) => name.endsWith(".js"));
const code = (name) => readFileSync(new URL(name, ADDON), "utf8").replace(/\/\*\*.*?\*\//gs, "");

function reachedFrom(...roots) {
  const reached = new Set(roots);
  for (const name of reached) {
    for (const [, path] of code(name).matchAll(/\b(?:from|import)\s*\(?\s*"([./][^"]*\.js)"/g)) {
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
