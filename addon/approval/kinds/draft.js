// `create_draft`: a kind of change that no trust hour covers. The person sees the whole message in
// the review window, and what they saw is what is saved.

import { LATE, within } from "../../base/deadline.js";
import { object, optional, shaped } from "../../base/shape.js";
import { revealed, say } from "../../base/words.js";
import { attachmentsOf, requireAttachable } from "../../compose/attachments.js";
import { Composer } from "../../compose/composer.js";
import { textsOf } from "../../compose/markup.js";
import { traced, UNTRACED } from "../../compose/origins.js";
import { mailboxesIn, mailboxOf, without } from "../../compose/people.js";
import { planMessage, toldOf, warningsFor } from "../../compose/plan.js";
import { message, uploadId } from "../../compose/request.js";
import { claimUpload } from "../../compose/uploads.js";
import { canSaveInBackground, detailsOf } from "../../compose/windowless.js";
import { readAccount, showsAddress, showsFolder } from "../../privacy/view.js";
import { target } from "../plans/named-messages.js";
import { settle } from "../plans/plan.js";
import * as replaced from "./replaced-draft.js";

/**
 * @typedef {import("../../compose/request.js").Request} Request
 * @typedef {import("../../compose/plan.js").Plan} MessagePlan
 * @typedef {import("../../compose/composer.js").Whole} Content
 * @typedef {import("../../compose/composer.js").Automatic} Automatic
 * @typedef {import("../plans/plan.js").Plan & {made?: replaced.Made}} Plan
 * @typedef {{request: Request, content: Content, automatic: Automatic, old?: replaced.Replaced}} Held
 * @typedef {ReturnType<typeof takes>} Ask
 */

/** Long enough to put 25 MiB on a mail server; other requests wait meanwhile. */
const SAVE_MS = 90_000;
const fields = object({ message, upload: optional(uploadId), replaces: optional(target) });
const takes = shaped(fields.schema, (value, name) => {
  const chunks = claimUpload(value);
  const { message: request, replaces } = fields(value, name);
  return { request, chunks, replaces };
});

/**
 * What Thunderbird adds: an identity's automatic Cc and Bcc, and a forward's subject and files. An
 * add-on learns them only from a composer, so one opens for a moment.
 * @param {MessagePlan} plan @param {Content["markup"]} markup
 * @returns {Promise<Pick<Composer, "automatic" | "carried"> & {subject?: string}>}
 */
async function additionsTo(plan, markup) {
  const { identity, original } = plan;
  if (canSaveInBackground(plan, markup)) {
    const replyTo = await mailboxesIn(identity.replyTo);
    return { automatic: { cc: [], bcc: [], replyTo }, carried: [] };
  }
  const forwarded = original?.forwarded ? original : undefined;
  return Composer.open({ identity, original: forwarded }, async (composer) => {
    await composer.close();
    const { automatic, carried, shown } = composer;
    return { automatic, carried, subject: shown.subject };
  });
}

/** @param {import("../../compose/request.js").Mailbox} mailbox */
function shown({ name, address }) {
  return name && !name.includes("@") ? `${name} <${address}>` : address;
}

/** @param {NonNullable<MessagePlan["original"]>} original */
function belowOf({ header, people, forwarded }) {
  const names = [header.subject, people.from.map(shown).join(", ")].map(revealed);
  return say(forwarded ? "composeForwards" : "composeQuotes", ...names);
}

/** @param {Ask} ask @param {AsyncIterable<Plan>} earlier */
async function resolve({ request: given, chunks, replaces }, earlier) {
  const old = replaces && (await replaced.planReplacing(replaces, earlier));
  const request = old ? replaced.continued(old, given) : given;
  const plan = await planMessage(request);
  const attachments =
    old && !request.attachments
      ? await replaced.filesOf(old)
      : await attachmentsOf(request.attachments ?? [], chunks.splice(0));
  const markup = plan.identity.composeHtml ? request.markup : undefined;
  const { automatic, carried, subject: offered = "" } = await additionsTo(plan, markup);
  const answered = plan.reply && plan.original?.header.subject.replace(/^(re:\s*)?/i, "Re: ");
  const subject = answered ?? (request.subject || offered);
  const cc = without([...plan.cc, ...automatic.cc], []);
  const content = { to: plan.to, cc, subject, body: request.body, markup, attachments };
  const before = old ? { ...old.shown, origins: old.made.request.origins ?? [] } : UNTRACED;
  const { origins } = traced(before, content, request.origins);
  const fixed = { ...request, origins, identityId: plan.identity.id };
  return { plan, carried, held: { request: fixed, content, automatic, old } };
}

/** @param {Awaited<ReturnType<typeof resolve>>} resolved */
async function viewOf({ plan, carried, held: { request, content, automatic, old } }) {
  const { to, cc, subject, body, markup } = content;
  const own = content.attachments.map(({ file: { name, size }, source }) => ({
    name,
    size,
    source,
  }));
  const files = [...carried, ...own];
  const recipients = [...to, ...cc, ...automatic.bcc];
  const named = [...(request.to ?? []), ...(request.cc ?? [])];
  return {
    warnings: await warningsFor(plan, { ...request, subject, recipients, named, files }),
    from: shown(mailboxOf(plan.identity)),
    to: to.map(shown),
    cc: cc.map(shown),
    bcc: automatic.bcc.map(shown),
    replyTo: automatic.replyTo.map(shown),
    subject,
    body,
    markup,
    below: plan.original && belowOf(plan.original),
    attachments: files.map(({ name, size }) => ({ name, size })),
    replaces: old?.shown,
  };
}

/** @param {Ask} ask @param {AsyncIterable<Plan>} earlier @returns {Promise<Plan>} */
async function plan(ask, earlier) {
  const resolved = await resolve(ask, earlier);
  const { request, content, old } = resolved.held;
  const draft = await viewOf(resolved);
  const account = await readAccount(resolved.plan.identity.accountId ?? "");
  const headline = { key: old ? "composeReplaceDraft" : "composeSaveDraft" };
  /** @type {import("../plans/plan.js").Item} */
  const item = {
    ...{ section: 0, about: {}, title: content.subject },
    ...{ cautions: [], ticked: true, outcome: "waiting" },
  };
  if (old && old.item.outcome !== "waiting") settle(item, "skipped", "earlierDraftStays");
  const attached = (request.attachments ?? []).map((it) => it.message);
  const sources = [request.replyTo, request.forward, old?.item.message, ...attached];
  return {
    ...old?.rules,
    headline,
    where: say("composeWhere", account.name),
    sections: [{ title: headline, reasons: [] }],
    items: old ? [item, old.item] : [item],
    folderIds: sources.flatMap((source) => source?.folderId ?? []),
    draft,
    result: { sent: false, warnings: toldOf(draft.warnings) },
    held: resolved.held,
  };
}

/** @param {MessagePlan} plan @param {Held} held @param {import("../plans/plan.js").Writes} writes */
async function save(plan, { content, automatic }, writes) {
  if (canSaveInBackground(plan, content.markup)) {
    return writes.saveDetails(await detailsOf(plan.identity, content));
  }
  return Composer.open(plan, async (composer) => {
    composer.automatic = automatic; // As they were shown.
    await composer.write(content);
    const saved = await writes.saveComposer(composer.tabId);
    await composer.close();
    return saved;
  });
}

/** @type {import("../plans/plan.js").Kind<Ask, Plan>} */
export const draft = {
  name: "draft",
  once: true,
  takes,
  plan,

  async apply(plan, begin, writes) {
    const [item] = plan.items;
    if (item.outcome !== "waiting") return;
    const held = /** @type {Held} */ (plan.held);
    const { request, content, old } = held;
    // The identity and the mail that is answered or attached may be gone or hidden by now.
    const now = await planMessage(request);
    await requireAttachable(request.attachments ?? []);
    if (old && !(await replaced.stillReplaceable(old))) {
      return settle(item, "skipped", "earlierDraftStays");
    }
    await begin([item]);
    const texts = content.markup ? textsOf(content.markup) : [content.body];
    const saved = await within(
      writes.confirmDraft(() => save(now, held, writes), { ...content, texts }),
      SAVE_MS,
    );
    if (saved === LATE || !saved) {
      if (old) settle(old.item, "skipped", "newDraftMissing");
      return settle(item, "unconfirmed", "draftNotFound");
    }
    settle(item, "done");
    const readers = [...content.to, ...content.cc, ...held.automatic.bcc];
    const { place } = saved;
    if (showsFolder(place.folderId) && readers.every(({ address }) => showsAddress(address))) {
      plan.folderIds.push(place.folderId);
      plan.result = { ...plan.result, draft: place };
      plan.made = await replaced.madeOf(saved, request, content.attachments);
    }
    if (old) await replaced.trash(old, begin, writes);
  },
};
