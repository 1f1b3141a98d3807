// P1, read from the source: follow every import from the route table, and find no way to send.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const ADDON = new URL("../../addon/", import.meta.url);
const read = (path) => readFileSync(new URL(path, ADDON), "utf8");

/** Modules that are imported, and scripts that are put into a composer. */
const LOADS = /(?:\bfrom|\bimport|\bfile:)\s*"([^"]+\.js)"/g;
const SENDS = /\bsendMessage\b|\b(?:compose|messages)\.send\b/;
/** What would let code load or call something that this check cannot see. */
const OPAQUE = /\bimport\s*\(|\beval\s*\(|\bFunction\s*\(|\bmessenger(?:\.\w+)?\s*\[/;

function code(path) {
  return read(path).replace(/\/\*.*?\*\/|^\s*\/\/.*?$/gms, "");
}

function reachable(path, found = new Set()) {
  if (found.has(path)) return found;
  found.add(path);
  for (const [, name] of code(path).matchAll(LOADS)) {
    reachable(new URL(name, `addon:/${path}`).pathname.slice(1), found);
  }
  return found;
}

test("nothing that the route table reaches refers to a send function", () => {
  const modules = [...reachable("bridge/routes.js")];
  assert.ok(modules.includes("compose/editor.js"));
  assert.deepEqual(
    modules.filter((path) => SENDS.test(code(path)) || OPAQUE.test(code(path))),
    [],
  );
});

test("the same look does find it in Send later, and only among the person's features", () => {
  const all = readdirSync(ADDON, { recursive: true }).filter((path) => path.endsWith(".js"));
  const senders = all.filter((path) => SENDS.test(code(path)));
  assert.ok(senders.length);
  assert.deepEqual(
    senders.filter((path) => !path.startsWith("features")),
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
