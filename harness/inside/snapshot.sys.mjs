// Reads every message's place, state and content from Thunderbird's store, changing nothing.

import { everything as calendars } from "./calendars.sys.mjs";
import { inTime } from "./pause.sys.mjs";
import { folders, headersIn, idle, isSummarised } from "./store.sys.mjs";

const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
const { MimeParser } = ChromeUtils.importESModule("resource:///modules/mimeParser.sys.mjs");

/** Thunderbird rewrites these in place when flags or tags change, and adds them on a move. */
const STATUS_LINES = /^X-Mozilla-(Status2?|Keys):.*\r?\n([ \t].*\r?\n)*/gm;

/** @param {string} bytes */
function sha256(bytes) {
  const stream = Cc["@mozilla.org/io/string-input-stream;1"].createInstance(
    Ci.nsIStringInputStream,
  );
  stream.setByteStringData(bytes);
  const hash = Cc["@mozilla.org/security/hash;1"].createInstance(Ci.nsICryptoHash);
  hash.init(hash.SHA256);
  if (bytes) hash.updateFromStream(stream, bytes.length);
  return [...hash.finish(false)].map((c) => c.charCodeAt(0).toString(16).padStart(2, "0")).join("");
}

/** @param {Privileged} stream @param {number} count */
function bytesFrom(stream, count) {
  const reader = Cc["@mozilla.org/binaryinputstream;1"].createInstance(Ci.nsIBinaryInputStream);
  reader.setInputStream(stream);
  return reader.readBytes(count);
}

/** @param {string} bytes */
function withoutStatus(bytes) {
  const end = bytes.search(/\n\r?\n|$/) + 1;
  return bytes.slice(0, end).replace(STATUS_LINES, "") + bytes.slice(end);
}

/** @param {string} keywords */
function tagsAmong(keywords) {
  return keywords
    .split(/\s+/)
    .filter((key) => !/^\$?((non|not)?junk)?$/i.test(key))
    .sort();
}

/** @param {Privileged} header */
function content(header) {
  // Whether an IMAP body is stored changes by itself, and fetching it would be a change.
  if (!(header.folder instanceof Ci.nsIMsgLocalMailFolder)) {
    return encodeURIComponent(
      [header.messageId, header.author, header.subject, header.date].join(),
    );
  }
  const stream = header.folder.getMsgInputStream(header, {});
  let bytes = "";
  try {
    for (let ready = stream.available(); ready; ready = stream.available()) {
      bytes += bytesFrom(stream, ready);
    }
  } catch (/** @type {Privileged} */ error) {
    if (error.result !== Cr.NS_BASE_STREAM_CLOSED) throw error;
  } finally {
    stream.close();
  }
  return withoutStatus(bytes);
}

/** One damaged message should not hide the state of all the others. @param {Privileged} header */
function hashOf(header) {
  try {
    return sha256(content(header));
  } catch (/** @type {Privileged} */ error) {
    if (!error.result) throw error;
    return `unreadable (${error.name})`;
  }
}

/** Every message in the folder's file, deleted ones too. @param {Privileged} folder
 * @returns {Promise<string[]>} */
function scan(folder) {
  /** @type {string[]} */
  const mail = [];
  if (!folder.filePath.exists() || !folder.filePath.fileSize) return Promise.resolve(mail);
  return new Promise((resolve, reject) => {
    folder.msgStore.asyncScan(folder, {
      QueryInterface: ChromeUtils.generateQI(["nsIStoreScanListener"]),
      onStartScan() {},
      onStartMessage: () => mail.push(""),
      onStartRequest() {},
      /** @param {unknown} _ @param {Privileged} stream @param {number} __ @param {number} count */
      onDataAvailable(_, stream, __, count) {
        mail[mail.length - 1] += bytesFrom(stream, count);
      },
      onStopRequest() {},
      onStopScan: (/** @type {number} */ status) =>
        status ? reject(new Error(`${folder.URI} cannot be read: ${status}`)) : resolve(mail),
    });
  });
}

/** What a new summary would hold. @param {Privileged} folder @param {boolean} hashes */
async function fromFile(folder, hashes) {
  const { Expunged, Marked, Read } = Ci.nsMsgMessageFlags;
  return (await scan(folder)).flatMap((bytes) => {
    const headers = MimeParser.extractHeaders(bytes);
    const raw = (/** @type {string} */ name) => headers.getRawHeader(name)?.[0] ?? "";
    const flags = Number.parseInt(raw("x-mozilla-status"), 16);
    if (flags & Expunged) return [];
    return {
      messageId: raw("message-id").replace(/^\s*<|>\s*$/g, ""),
      subject: headers.get("subject") ?? "",
      read: Boolean(flags & Read),
      flagged: Boolean(flags & Marked),
      junk: false,
      tags: tagsAmong(raw("x-mozilla-keys")),
      hash: hashes ? sha256(withoutStatus(bytes)) : "",
    };
  });
}

/** @param {Privileged} folder @param {boolean} hashes */
function fromSummary(folder, hashes) {
  return headersIn(folder).map((header) => ({
    messageId: header.messageId,
    subject: (header.flags & Ci.nsMsgMessageFlags.HasRe ? "Re: " : "") + header.mime2DecodedSubject,
    read: header.isRead,
    flagged: header.isFlagged,
    junk: header.getStringProperty("junkscore") === "100",
    tags: tagsAmong(header.getStringProperty("keywords")),
    hash: hashes ? hashOf(header) : "",
  }));
}

/** Not how often a card was used, which Thunderbird counts by itself. @param {Privileged} book */
function contactsIn(book) {
  const vCard = (/** @type {Privileged} */ card) => card.vCardProperties.toVCard();
  const members = (/** @type {Privileged} */ list) =>
    [list.dirName, ...list.childCards.map((/** @type {Privileged} */ card) => card.UID)].join(" ");
  const cards = book.childCards.filter((/** @type {Privileged} */ card) => !card.isMailList);
  const all = [...cards.map(vCard), ...book.childNodes.map(members)];
  return [book.dirName, ...all.map((it) => `${book.dirName}: ${it.replace(/\r\n /g, "")}`)];
}

/** @param {boolean} hashes */
export async function take(hashes) {
  const messages = [];
  const all = folders();
  for (const [id, folder] of all) {
    await inTime(idle(folder), `${id} to be unlocked`);
    const found = isSummarised(folder)
      ? fromSummary(folder, hashes)
      : await inTime(fromFile(folder, hashes), `the file of ${id} to be read`);
    for (const message of found) messages.push({ folder: id, ...message });
  }
  const tags = MailServices.tags.getAllTags().map((/** @type {Privileged} */ tag) => tag.key);
  return {
    folders: [...all.keys()].sort(),
    tags: tags.sort(),
    contacts: MailServices.ab.directories.flatMap(contactsIn).sort(),
    calendars: await inTime(calendars(), "the calendars to be read"),
    messages,
  };
}
