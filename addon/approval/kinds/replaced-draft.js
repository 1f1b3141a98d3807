// The draft that a new one takes the place of. It must be one that an agent's request saved, byte
// for byte, so that nothing of the person's own ever leaves Drafts. It goes to Trash.

import { digestOf } from "../../base/bytes.js";
import { forbidden, Refusal } from "../../base/refusal.js";
import { fingerprintOf } from "../../mail/drafts.js";
import { isOffline } from "../../mail/folders.js";
import { referenceOf } from "../../mail/messages.js";
import * as view from "../../privacy/view.js";
import { withholdLocalFiles } from "../../privacy/withheld.js";
import { stillHarmless, weigh } from "../plans/consequences.js";
import { findTargets, itemOf, recheck } from "../plans/named-messages.js";
import { settle } from "../plans/plan.js";
import { destinationOf, unlisted } from "./destination.js";

/**
 * @typedef {import("../../compose/request.js").Request} Request
 * @typedef {import("../../compose/attachments.js").Attachment} Attachment
 * @typedef {import("../../mail/messages.js").Reference} Reference
 * @typedef {import("./draft.js").Plan} Plan
 * @typedef {Awaited<ReturnType<typeof planReplacing>>} Replaced
 * @typedef {object} Made What History keeps of a saved draft, for a later one to go on from.
 * @property {Reference} place
 * @property {string} fingerprint
 * @property {Omit<Request, "body" | "markup" | "attachments">} request
 * @property {{name: string, type: string, source: Attachment["source"]}[]} files
 */

const LEAVE_IT = "Leave it to the person, or ask for a new draft beside it.";

/**
 * From the bytes that confirmed the save: on a server, the draft may be unlisted a moment later.
 * @param {{place: Reference, raw: string}} saved @param {Request} asked @param {Attachment[]} attached
 * @returns {Promise<Made>}
 */
export async function madeOf({ place, raw }, asked, attached) {
  const { body, markup, attachments, ...request } = asked;
  const files = attached.map(({ file: { name, type }, source }) => ({ name, type, source }));
  const fingerprint = await fingerprintOf(await withholdLocalFiles(raw, place.date));
  return { place, fingerprint, request, files };
}

/** @param {import("../../mail/messages.js").Header} header @param {Made} made */
async function isThePersons(header, { fingerprint }) {
  const opened = await view.open(referenceOf(header));
  if (typeof opened === "string" || (await fingerprintOf(opened.raw)) !== fingerprint) return true;
  return view.isBeingEdited(header);
}

/** @param {Reference} place @param {AsyncIterable<Plan>} earlier */
async function planThatSaved({ folderId, messageId }, earlier) {
  for await (const { made, draft } of earlier) {
    if (draft && made?.place.folderId === folderId && made.place.messageId === messageId) {
      return { made, shown: { ...draft, replaces: undefined, markup: undefined, warnings: [] } };
    }
  }
  const message = "That message is not a draft that create_draft saved, as far as History tells.";
  throw forbidden(message, LEAVE_IT);
}

/** @param {import("../plans/named-messages.js").Target} target @param {AsyncIterable<Plan>} earlier */
export async function planReplacing(target, earlier) {
  const [header] = await findTargets([target]);
  const item = itemOf(header, target.id);
  const { made, shown } = await planThatSaved(item.message, earlier);
  if (await isThePersons(header, made)) {
    const message = "The person has changed that draft, or has it open, so it is theirs now.";
    throw new Refusal("conflict", message, LEAVE_IT);
  }
  const { to } = destinationOf({ action: "trash" }, await view.readAccount(item.message.accountId));
  if (!(await view.hasSummary(to.id))) throw unlisted(to.path);
  const rules = await weigh([{ item, header, to: to.id }]);
  return { item, made, shown, trashId: to.id, rules };
}

/**
 * What the new request leaves out stays, unless it answers or forwards mail of its own.
 * @param {Replaced} old @param {Request} given @returns {Request}
 */
export function continued({ made: { request } }, given) {
  if (given.replyTo || given.forward) return given;
  const said = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...given, ...request, ...Object.fromEntries(said), origins: given.origins };
}

/** Those that the agent attached, read from the draft. @param {Replaced} old */
export async function filesOf({ item, made }) {
  const opened = await view.open(item.message);
  const parts = typeof opened === "string" ? [] : await opened.parts.attachments();
  /** @type {Attachment[]} */
  const attachments = [];
  // From the last, as a forward's own files come first and may have the same names.
  for (const { name, type, source } of made.files.toReversed()) {
    const at = parts.findLastIndex((part) => part.name === name);
    if (at < 0 || typeof opened === "string") {
      const message = `The attachment ${name} cannot be read from that draft.`;
      throw new Refusal("unsupported", message, "Give its attachments again.");
    }
    const stored = await opened.parts.file(parts.splice(at, 1)[0].partName);
    const bytes = new Uint8Array(await stored.arrayBuffer());
    const file = new File([bytes], name, { type });
    attachments.unshift({ file, source, sha256: await digestOf(bytes) });
  }
  return attachments;
}

/** Its header, if it may still go. If not, its item says why. @param {Replaced} old */
export async function stillReplaceable({ item, made, trashId }) {
  if (isOffline(await view.readAccount(item.message.accountId))) {
    return void settle(item, "failed", "offline");
  }
  const [found] = await recheck([item]);
  if (!found) return undefined;
  if (await isThePersons(found.header, made)) return void settle(item, "skipped", "draftChanged");
  return (await stillHarmless([{ ...found, to: trashId }])).at(0)?.header;
}

/**
 * @param {Replaced} old @param {import("../plans/plan.js").Begin<Replaced["item"]>} begin
 * @param {import("../plans/plan.js").Writes} writes
 */
export async function trash(old, begin, writes) {
  const header = await stillReplaceable(old);
  if (!header) return;
  await begin([old.item]);
  const [moved] = await writes.move([header], old.trashId);
  if (moved.outcome === "done") settle(old.item, "done");
  else settle(old.item, moved.outcome, moved.reason, moved.cause);
}
