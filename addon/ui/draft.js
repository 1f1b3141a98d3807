// A draft, whole, as the review window shows it.

import { el, untrusted } from "./page.js";
import { say } from "./words.js";

/** @param {number} bytes */
function sizeOf(bytes) {
  const [unit, per] =
    bytes < 1e3 ? ["byte", 1] : bytes < 1e6 ? ["kilobyte", 1e3] : ["megabyte", 1e6];
  return (bytes / per).toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}

/** @param {import("../approval/kind.js").DraftView} draft */
export function draftView({ from, to, cc, subject, body, attachments }) {
  /** @type {[string, string[]][]} */
  const fields = [
    ["draftFrom", [from]],
    ["draftTo", to],
    ["draftCc", cc],
    ["draftSubject", [subject || say("noSubject")]],
    ["draftAttachments", attachments.map(({ name, size }) => `${name} (${sizeOf(size)})`)],
  ];
  const rows = fields.flatMap(([key, values]) =>
    values.length
      ? [
          el("dt", { class: "quiet" }, say(key)),
          el("dd", {}, ...values.map((value) => el("div", {}, untrusted(value)))),
        ]
      : [],
  );
  return el(
    "article",
    { class: "draft card" },
    el("dl", {}, ...rows),
    el("div", { class: "body" }, untrusted(body)),
  );
}
