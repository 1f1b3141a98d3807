// Which accounts keep their mail on a server, which a read or a change must then reach.

const KEPT_HERE = ["none", "local", "pop3", "rss"];

/** @param {{type: string}} account */
export function isRemote({ type }) {
  return !KEPT_HERE.includes(type);
}
