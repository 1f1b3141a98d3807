// `create_draft`: a kind of change that no trust hour covers. The person sees the whole message in
// the review window, and what they saw is what is saved.

import { settle, waitingItems } from "../approval/kind.js";
import { object, optional, shaped } from "../bridge/shape.js";
import { isVisible, referenceOf } from "../mailbox/entries.js";
import { LATE, within } from "../timing/deadline.js";
import { attachmentsOf, requireAttachable } from "./attachments.js";
import { Composer } from "./composer.js";
import { mailboxOf, replyRecipients, without } from "./people.js";
import { ownMailboxes, planMessage, warningsFor } from "./plan.js";
import { readBack, recentDrafts } from "./readback.js";
import { invalid, message, uploadId } from "./request.js";
import { claimUpload } from "./uploads.js";
import { canSaveInBackground, saveInBackground } from "./windowless.js";

/**
 * @typedef {import("./request.js").Request} Request
 * @typedef {import("./plan.js").Plan} MessagePlan
 * @typedef {Required<import("./composer.js").Content>} Content
 * @typedef {{request: Request, chunks: import("./uploads.js").Bytes[]}} Ask
 */

/** Long enough to put 25 MiB on a mail server; other requests wait meanwhile. */
const SAVE_MS = 90_000;
const fields = object({ message, upload: optional(uploadId) });

/** @param {Request} request @param {MessagePlan} plan */
async function headersOf({ to = [], cc = [], subject = "" }, { original, replyAll }) {
  if (!original) return { to, cc, subject };
  const people = replyRecipients(original.people, replyAll, await ownMailboxes());
  if (!people.to.length) throw invalid("The message to answer names nobody to answer.");
  return {
    to: without(people.to, []),
    cc: without(people.cc, people.to),
    subject: `Re: ${original.header.subject.replace(/^re:\s*/i, "")}`,
  };
}

/** @param {import("./request.js").Mailbox} mailbox */
function shown({ name, address }) {
  return name && !name.includes("@") ? `${name} <${address}>` : address;
}

/** @param {MessagePlan} plan @param {Content} content */
function saveThroughComposer(plan, content) {
  return Composer.open(plan, async (composer) => {
    await composer.write(content);
    const { messages } = await messenger.compose.saveMessage(composer.tabId, { mode: "draft" });
    await composer.close();
    return messages;
  });
}

/** @param {MessagePlan} plan @param {Content} content */
async function save(plan, content) {
  const before = await recentDrafts();
  const reported = await (canSaveInBackground(plan)
    ? saveInBackground(plan.identity, content)
    : saveThroughComposer(plan, content));
  return readBack(reported, before, content);
}

/** @type {import("../approval/kind.js").Kind<Ask>} */
export const draft = {
  name: "draft",
  once: true,

  takes: shaped(fields.schema, (value, name) => {
    const chunks = claimUpload(value);
    return { request: fields(value, name).message, chunks };
  }),

  async plan({ request, chunks }) {
    const plan = await planMessage(request);
    const attachments = await attachmentsOf(request.attachments ?? [], chunks.splice(0));
    const content = { ...(await headersOf(request, plan)), body: request.body, attachments };
    const { to, cc, subject, body } = content;
    const files = attachments.map(({ file, local }) => ({ name: file.name, local }));
    const original = plan.original?.people;
    const warnings = await warningsFor({ recipients: [...to, ...cc], body, files, original });
    const sources = [request.replyTo, ...(request.attachments ?? []).map((it) => it.message)];
    return {
      headline: { key: "composeSaveDraft" },
      sections: [{ title: { key: "composeSaveDraft" }, reasons: [] }],
      items: [
        { section: 0, about: {}, title: subject, cautions: [], ticked: true, outcome: "waiting" },
      ],
      folderIds: sources.flatMap((source) => source?.folderId ?? []),
      warnings,
      draft: {
        from: shown(mailboxOf(plan.identity)),
        to: to.map(shown),
        cc: cc.map(shown),
        subject,
        body,
        attachments: attachments.map(({ file }) => ({ name: file.name, size: file.size })),
      },
      result: { sent: false, warnings },
      held: { request: { ...request, identityId: plan.identity.id }, content },
    };
  },

  async apply(plan, begin) {
    const [item] = waitingItems(plan);
    if (!item) return;
    const { request, content } = /** @type {{request: Request, content: Content}} */ (plan.held);
    // The identity and the mail that is answered or attached may be gone or hidden by now.
    const now = await planMessage(request);
    await requireAttachable(request.attachments ?? []);
    await begin([item]);
    const saved = await within(save(now, content), SAVE_MS);
    if (saved === LATE || !saved) return settle(item, "unconfirmed", "draftNotFound");
    settle(item, "done");
    if (!isVisible(saved)) return;
    const reference = referenceOf(saved);
    plan.folderIds.push(reference.folderId);
    plan.result = { ...plan.result, draft: reference };
  },
};
