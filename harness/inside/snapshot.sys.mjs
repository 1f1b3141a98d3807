// Reads every message's place, state and content from Thunderbird's store, changing nothing.

import { folders, headersIn, index } from "./store.sys.mjs";

const { MailServices } = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");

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

/** @param {Privileged} header */
function content(header) {
  // Whether an IMAP body is stored changes by itself, and fetching it would be a change.
  if (!(header.folder instanceof Ci.nsIMsgLocalMailFolder)) {
    return encodeURIComponent(
      [header.messageId, header.author, header.subject, header.date].join(),
    );
  }
  const stream = header.folder.getMsgInputStream(header, {});
  const reader = Cc["@mozilla.org/binaryinputstream;1"].createInstance(Ci.nsIBinaryInputStream);
  reader.setInputStream(stream);
  let bytes = "";
  try {
    for (let ready = stream.available(); ready; ready = stream.available()) {
      bytes += reader.readBytes(ready);
    }
  } catch (/** @type {Privileged} */ error) {
    if (error.result !== Cr.NS_BASE_STREAM_CLOSED) throw error;
  } finally {
    stream.close();
  }
  const end = bytes.search(/\n\r?\n|$/) + 1;
  return bytes.slice(0, end).replace(STATUS_LINES, "") + bytes.slice(end);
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

/** @param {boolean} hashes */
export async function take(hashes) {
  const messages = [];
  const all = folders();
  for (const [id, folder] of all) {
    await index(folder);
    for (const header of headersIn(folder)) {
      const keywords = header.getStringProperty("keywords").split(" ");
      const prefix = header.flags & Ci.nsMsgMessageFlags.HasRe ? "Re: " : "";
      messages.push({
        folder: id,
        messageId: header.messageId,
        subject: prefix + header.mime2DecodedSubject,
        read: header.isRead,
        flagged: header.isFlagged,
        junk: header.getStringProperty("junkscore") === "100",
        tags: keywords
          .filter((/** @type {string} */ key) => !/^\$?((non|not)?junk)?$/i.test(key))
          .sort(),
        hash: hashes ? hashOf(header) : "",
      });
    }
  }
  const tags = MailServices.tags.getAllTags().map((/** @type {Privileged} */ tag) => tag.key);
  return { folders: [...all.keys()].sort(), tags: tags.sort(), messages };
}
