// Base64 and SHA-256, as attachments need them.

import { hex } from "../storage/identity.js";

/** Null unless it is base64. Line breaks are skipped. @param {string} text */
export function fromBase64(text) {
  try {
    return Uint8Array.fromBase64(text);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function digestOf(bytes) {
  return hex(await crypto.subtle.digest("SHA-256", bytes));
}
