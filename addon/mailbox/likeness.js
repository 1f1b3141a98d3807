// How a message is known again after a move, which changes Thunderbird's number for it and, by
// Thunderbird's own headers, may change its size.

import { referenceOf } from "./entries.js";

/** Equal for a message's copies, and after a move. @param {{messageId: string, date: number}} message */
export function likenessOf({ messageId, date }) {
  return `${date} ${messageId}`;
}

/** @param {import("./entries.js").Header} header */
export function likenessOfHeader(header) {
  return likenessOf(referenceOf(header));
}
