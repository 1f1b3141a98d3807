// How a message says that it can be unsubscribed from (RFC 8058), read from its own headers. Pure.

export const ONE_CLICK = "List-Unsubscribe=One-Click";

/** Names that mean something only on the person's own computer or network. */
const LOCAL =
  /(^|\.)(localhost|localdomain|local|internal|intranet|lan|home|corp|private|arpa|onion|invalid)$/;

/**
 * @typedef {{way: "oneClick", url: string, host: string} | {way: "unsafe", fault: string}
 *   | {way: "manual" | "none"}} Offer
 */

/** Each field's values, unfolded, the topmost first. @param {string} raw */
export function fieldsOf(raw) {
  const [head] = raw.split(/(?:^|\n)\r?\n/, 1);
  /** @type {Map<string, string[]>} */
  const fields = new Map();
  for (const line of head.split(/\r?\n(?![ \t])/)) {
    const colon = line.indexOf(":");
    const name = line.slice(0, Math.max(colon, 0)).trim().toLowerCase();
    const values = fields.get(name) ?? [];
    values.push(
      line
        .slice(colon + 1)
        .replace(/\r?\n/g, "")
        .trim(),
    );
    fields.set(name, values);
  }
  return fields;
}

/** @param {URL} url The parser has already turned every spelling of an IP address into the usual one. */
function faultOf(url) {
  const host = url.hostname.replace(/\.+$/, "");
  if (url.protocol !== "https:") return "is not HTTPS";
  if (url.username || url.password) return "carries a user name or password";
  if (/^\[|^[\d.]+$/.test(host)) return "is an IP address";
  if (!host.includes(".") || LOCAL.test(host)) return "is a local name";
  return undefined;
}

/** @param {Map<string, string[]>} fields @returns {Offer} */
export function offerOf(fields) {
  const [listed = ""] = fields.get("list-unsubscribe") ?? [];
  const urls = [...listed.matchAll(/<([^<>]*)>/g)].flatMap(
    ([, text]) => URL.parse(text.replace(/\s+/g, "")) ?? [],
  );
  const pages = urls.filter(({ protocol }) => protocol === "https:" || protocol === "http:");
  const [post = ""] = fields.get("list-unsubscribe-post") ?? [];
  if (!pages.length || post.toLowerCase() !== ONE_CLICK.toLowerCase()) {
    return { way: urls.length ? "manual" : "none" };
  }
  const safe = pages.find((url) => !faultOf(url));
  if (!safe) return { way: "unsafe", fault: faultOf(pages[0]) ?? "" };
  return { way: "oneClick", url: safe.href, host: safe.host };
}

/** The topmost Received is the person's own provider's, which a sender cannot forge. @param {Map<string, string[]>} fields */
export function receivedAt(fields) {
  const [top = ""] = fields.get("received") ?? [];
  return Date.parse(top.slice(top.lastIndexOf(";") + 1).replace(/\(.*$/, "")) || 0;
}
