// The route that always answers: it waits for nothing in the mailbox.

import { trustUntil } from "../../approval/trust.js";
import { published } from "../../privacy/settings.js";
import { profileName, RUN } from "../../storage/identity.js";
import { route } from "../dispatch.js";
import { PROTOCOL } from "../limits.js";
import { object } from "../shape.js";

export const HEALTH_ROUTES = {
  health: route("nothing", object({}), async () => ({
    protocol: PROTOCOL,
    // The native build's manifest has a fourth part: see release/xpi.py.
    addonVersion: messenger.runtime.getManifest().version.split(".", 3).join("."),
    thunderbirdVersion: (await messenger.runtime.getBrowserInfo()).version,
    profile: await profileName(),
    run: RUN,
    ...published(),
    approvalReady: published().access === "on",
    trustUntil: trustUntil(),
  })),
};
