// The routes that ask for a change, and that say what became of it. None can approve.

import { allRequests } from "../../approval/history.js";
import { KINDS, kindNamed } from "../../approval/kinds.js";
import { earlierRequest } from "../../approval/repeats.js";
import { recentRequests, reportOn, requestNamed } from "../../approval/report.js";
import { submit } from "../../approval/requests.js";
import { route } from "../dispatch.js";
import { integer, object, oneOf, optional, text } from "../shape.js";

/** Within a call's deadline. A caller that will wait longer asks again. */
const MAX_WAIT_MS = 20_000;
const repeat = { fingerprint: optional(text(64)), key: optional(text(200)) };
const waitMs = optional(integer(0, MAX_WAIT_MS));

const asking = KINDS.map((kind) => [
  `requests/${kind.name}`,
  route("asking", object({ ask: kind.takes, ...repeat }), ({ ask, ...repeat }, { client }) =>
    reportOn(submit(kind, ask, repeat, client), 0),
  ),
]);

/** @type {Record<string, import("../dispatch.js").Route>} */
export const REQUEST_ROUTES = {
  ...Object.fromEntries(asking),
  "requests/earlier": route(
    "asking",
    object({ kind: oneOf(...KINDS.map(({ name }) => name)), ...repeat }),
    ({ kind, ...repeat }) => ({
      requestId: earlierRequest(allRequests(), kindNamed(kind), repeat, Date.now())?.id ?? null,
    }),
  ),
  "requests/status": route("reading", object({ requestId: text(64), waitMs }), (body) =>
    reportOn(requestNamed(body.requestId), body.waitMs ?? 0),
  ),
  "requests/recent": route("reading", object({}), () => ({ requests: recentRequests() })),
};
