// The bridge's protocol version, and its limits. Past a limit the answer is immediate.

export const PROTOCOL = 1;

/** Our own requests have a head of under 600 bytes. */
export const MAX_HEAD_BYTES = 8 * 1024;
/** Room for 2,000 references with long Message-IDs, or for one chunk of an attachment. */
export const MAX_BODY_BYTES = 4 * 1024 * 1024;
/** The proof needs no token, so it gets next to nothing. */
export const MAX_PROOF_BYTES = 256;
export const MAX_NESTING = 8;
/** Past this the quietest connection is dropped, so that a new one can always reach `health`. */
export const MAX_CONNECTIONS = 64;
/** Below MAX_CONNECTIONS, so there is always a connection that can be dropped. */
export const MAX_CALLS_IN_FLIGHT = 24;

/** From a request's first byte to its last. */
export const REQUEST_MS = 10_000;
/** For a connection to begin its next request, or to take its answer. */
export const IDLE_MS = 60_000;
/** Closing on unread bytes would reset the connection and lose the refusal, so they are dropped first. */
export const LINGER_MS = 1_000;
/** Leaves the server time to answer within an MCP client's timeout. */
export const CALL_MS = 30_000;
