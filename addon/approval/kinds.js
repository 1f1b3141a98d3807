// Every kind of change. Each becomes the route `requests/NAME`.

import { draft } from "../compose/draft.js";
import { cleanup } from "./kinds/cleanup.js";
import { folders } from "./kinds/folders.js";
import { flags, followup, tags } from "./kinds/marks.js";
import { unsubscribe } from "./kinds/unsubscribe.js";

/** @typedef {import("./kind.js").Kind<any, any>} AnyKind */

/** @type {readonly AnyKind[]} */
export const KINDS = Object.freeze([cleanup, folders, unsubscribe, tags, flags, followup, draft]);

/** History may hold a kind that only a newer release knows. @param {string} name @returns {AnyKind} */
export function kindNamed(name) {
  return KINDS.find((kind) => kind.name === name) ?? /** @type {AnyKind} */ ({ name });
}
