// The routes that prepare mail.

/** @type {Record<string, import("../dispatch.js").Route>} */
export const COMPOSE_ROUTES = {};
