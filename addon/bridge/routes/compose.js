// The routes that prepare mail. They fill and close windows; sending is the person's click.

import {
  checkComposer,
  closeComposer,
  listComposers,
  openComposer,
  updateComposer,
} from "../../compose/composers.js";
import { change, message, sha256, tabId, uploadId } from "../../compose/request.js";
import { addChunk, claimUpload, takeUpload } from "../../compose/uploads.js";
import { route } from "../dispatch.js";
import { MAX_BODY_BYTES } from "../limits.js";
import { flag, integer, object, optional, text } from "../shape.js";

/**
 * A route that uses up an upload.
 * @template T
 * @param {import("../shape.js").Shape<T>} takes
 * @param {(body: T, chunks: import("../../compose/uploads.js").Bytes[]) => Promise<object>} run
 * @returns {import("../dispatch.js").Route}
 */
function withUpload(takes, run) {
  return {
    needs: "asking",
    takes: takes.schema,
    run(body) {
      const chunks = claimUpload(body);
      return run(takes(body, ""), chunks);
    },
  };
}

const upload = optional(uploadId);
const newWindow = optional(flag);

export const COMPOSE_ROUTES = {
  "uploads/add": route(
    "asking",
    object({ upload: uploadId, offset: integer(0), data: text(MAX_BODY_BYTES), sha256 }),
    addChunk,
  ),
  "uploads/discard": route("nothing", object({ upload: uploadId }), (body) => ({
    discarded: takeUpload(body.upload).reduce((sum, { length }) => sum + length, 0),
  })),
  "composers/check": route("asking", object({ message, newWindow }), (body) =>
    checkComposer(body.message, Boolean(body.newWindow)),
  ),
  "composers/open": withUpload(object({ message, upload, newWindow }), (body, chunks) =>
    openComposer(body.message, chunks, Boolean(body.newWindow)),
  ),
  "composers/list": route("reading", object({}), listComposers),
  "composers/update": withUpload(
    object({ tabId: optional(tabId), change, upload }),
    (body, chunks) => updateComposer(body.tabId, body.change, chunks),
  ),
  "composers/close": route("asking", object({ tabId }), (body) => closeComposer(body.tabId)),
};
