// Asks for the host permission that an allowed unsubscribe still lacks.

import { onRealClick } from "./click.js";
import { byId, fromBackground, localize } from "./page.js";

localize();
/** @type {import("../approval/desk.js").Desk} */
const desk = await fromBackground("desk");
const id = new URLSearchParams(location.search).get("request") ?? "";
const origins = desk.shown(id)?.plan.origins;
if (!origins) window.close();
byId("deny").addEventListener("click", () => desk.deny(id));
onRealClick(byId("allow"), async () => {
  await messenger.permissions.request({ origins: [...(origins ?? [])] });
  desk.permissionAnswered(id);
});
desk.permissionShown(id);
