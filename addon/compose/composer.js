// One of Thunderbird's compose windows, filled for an agent. It knows what the agent put there and
// whether the person has touched it since.

import { LATE, within } from "../base/deadline.js";
import { Refusal } from "../base/refusal.js";
import { beginComposer } from "../privacy/view.js";
import { released } from "./attachments.js";
import { keyOf, mailboxesIn, without, written } from "./people.js";

/**
 * @typedef {import("./request.js").Mailbox} Mailbox
 * @typedef {import("./attachments.js").Attachment} Attachment
 * @typedef {import("./markup.js").Markup} Markup
 * @typedef {Record<"cc" | "bcc" | "replyTo", Mailbox[]>} Automatic What an identity adds to all its mail.
 * @typedef {object} Content Each part that is given replaces the agent's earlier one.
 * @property {Mailbox[]} [to]
 * @property {Mailbox[]} [cc]
 * @property {string} [subject]
 * @property {string} [body]
 * @property {Markup} [markup] The same, formatted.
 * @property {Attachment[]} [attachments]
 * @typedef {Content & Required<Omit<Content, "markup">>} Whole
 */

const OPEN_MS = 60_000;

/**
 * Thunderbird never answers for a window that is closed as it opens.
 * @param {ReturnType<typeof beginComposer>} opening
 */
async function opened(opening) {
  const handle = await within(opening, OPEN_MS);
  if (handle !== LATE) return handle;
  opening.then(({ tabId }) => messenger.tabs.remove(tabId)).catch(() => {});
  const message = `The compose window was closed as it opened, or took over ${OPEN_MS / 1000} s.`;
  throw new Refusal("failed", message, "Try again.");
}

/** @param {number} tabId */
export function takenOver(tabId) {
  return new Refusal(
    "conflict",
    `The person has edited or saved the composer with tabId ${tabId}, so it is theirs now.`,
    "Leave it to them, or open another with new_window.",
  );
}

export class Composer {
  /** As the agent left it, never as the person changed it. */
  shown = {
    /** @type {Mailbox | undefined} */ from: undefined,
    /** @type {Mailbox[]} */ to: [],
    /** @type {Mailbox[]} */ cc: [],
    subject: "",
  };
  body = "";
  /** @type {Markup | undefined} */
  markup;
  /** Those of the mail that it forwards. They stay. @type {{name: string, size: number, source: "mail"}[]} */
  carried = [];
  /** @type {{id: number, name: string, size: number, source: Attachment["source"]}[]} */
  files = [];
  identityId = "";
  /** @type {Automatic} */
  automatic = { cc: [], bcc: [], replyTo: [] };
  #isPlainText = false;
  #touched = false;
  #asLeft = "";
  #window;

  /** @param {import("../thunderbird/composers.js").Handle} handle */
  constructor(handle) {
    this.#window = handle;
    this.tabId = handle.tabId;
  }

  /**
   * Opens one with only Thunderbird's signature and quote: a body given here would replace both.
   * @template T
   * @param {Pick<import("./plan.js").Plan, "identity" | "original">} plan
   * @param {(composer: Composer) => Promise<T>} finish If this fails, the window is closed.
   */
  static async open({ identity, original }, finish) {
    const opening = beginComposer(identity.id ?? "", original?.header, original?.forwarded);
    const handle = await opened(opening);
    const composer = new Composer(handle);
    try {
      await composer.#window.addEditor();
      const { cc, bcc, subject = "", isPlainText } = await composer.#window.details();
      const carried = await composer.#window.attachments();
      composer.carried = carried.map(({ name = "", size = 0 }) => ({ name, size, source: "mail" }));
      composer.shown.subject = subject;
      composer.automatic = {
        cc: await mailboxesIn(cc),
        bcc: await mailboxesIn(bcc),
        // Not the window's: answering mail in the person's name, Thunderbird takes over its Reply-To.
        replyTo: await mailboxesIn(identity.replyTo),
      };
      composer.#isPlainText = Boolean(isPlainText);
      return await finish(composer);
    } catch (error) {
      await composer.close().catch(() => {}); // The person may have closed it first.
      throw error;
    }
  }

  /** @param {Content} content */
  async write({ to, cc, subject, body, markup, attachments }) {
    const files = attachments && (await released(attachments));
    if (await this.#tellEditor(body, markup)) throw takenOver(this.tabId);
    if (body !== undefined) Object.assign(this, { body, markup });
    const copies = cc && without([...cc, ...this.automatic.cc], []);
    try {
      await this.#window.set({
        ...(to && { to: to.map(written) }),
        ...(copies && { cc: copies.map(written) }),
        bcc: this.automatic.bcc.map(written),
        replyTo: this.automatic.replyTo.map(written),
        newsgroups: [], // Any reply takes them from the original's Followup-To.
        ...(subject !== undefined && { subject }),
      });
      if (files) await this.#attach(files, attachments);
    } finally {
      await this.#note();
    }
    const sameAs = (/** @type {Mailbox[]} */ a, /** @type {Mailbox[]} */ b) =>
      String(a.map(keyOf)) === String(b.map(keyOf));
    if ((to && !sameAs(to, this.shown.to)) || (copies && !sameAs(copies, this.shown.cc))) {
      const message = "Thunderbird did not take the recipients as they were given.";
      throw new Refusal("failed", message, "Give the addresses without names.");
    }
  }

  /** @param {{file: File, name: string}[]} files @param {Attachment[]} attachments */
  async #attach(files, attachments) {
    for (const { id } of this.files.splice(0)) {
      await this.#window.detach(id);
    }
    for (const [at, { file, name }] of files.entries()) {
      const { id } = await this.#window.attach({ file, name });
      this.files.push({ id, name, size: file.size, source: attachments[at].source });
    }
  }

  /**
   * Whether the person has typed in the body; if so, `text` was not put in.
   * @param {string} [text] @param {Markup} [markup]
   */
  #tellEditor(text, markup) {
    const port = messenger.tabs.connect(this.tabId);
    /** @type {Promise<boolean>} */
    const typed = new Promise((resolve, reject) => {
      port.onMessage.addListener((answer) => resolve(Reflect.get(answer, "typed")));
      port.onDisconnect.addListener(() => reject(new Error("The composer's editor is gone.")));
    });
    port.postMessage({ text, markup, isPlainText: this.#isPlainText });
    return typed.finally(() => port.disconnect());
  }

  async #read() {
    const { body, plainTextBody, isModified, ...fields } = await this.#window.details();
    const { identityId, from, to, cc, bcc, replyTo, subject, priority, deliveryFormat } = fields;
    const files = await this.#window.attachments();
    const chosen = [identityId, from, to, cc, bcc, replyTo, subject, priority, deliveryFormat];
    return { fields, isModified, content: JSON.stringify([chosen, files]) };
  }

  async #note() {
    await this.#window.set({ isModified: false });
    const { fields, content } = await this.#read();
    this.#asLeft = content;
    this.identityId = fields.identityId ?? "";
    this.shown = {
      from: (await mailboxesIn(fields.from))[0],
      to: await mailboxesIn(fields.to),
      cc: await mailboxesIn(fields.cc),
      subject: fields.subject ?? "",
    };
  }

  /**
   * Saving clears `isModified`, the only sign of an address that is half typed. Thunderbird saves
   * by itself only after an edit, so either way the composer is the person's.
   */
  saved() {
    this.#touched = true;
  }

  /** Once true, true for good. */
  async touched() {
    if (this.#touched) return true;
    const { isModified, content } = await this.#read();
    if (isModified || content !== this.#asLeft || (await this.#tellEditor())) this.#touched = true;
    return this.#touched;
  }

  /** Thunderbird asks nobody and saves nothing. */
  close() {
    return messenger.tabs.remove(this.tabId);
  }
}
