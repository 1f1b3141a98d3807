// Base64 and SHA-256, as attachments need them.

import { hex } from "../storage/identity.js";

/** Null unless it is base64. Line breaks are skipped. @param {string} text */
export function fromBase64(text) {
  let characters;
  try {
    characters = atob(text);
  } catch {
    return null;
  }
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export async function digestOf(bytes) {
  return hex(await crypto.subtle.digest("SHA-256", bytes));
}
