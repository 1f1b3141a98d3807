// The route that lists follow-ups. None sets a due date: those are the person's alone.

import { listFollowUps } from "../../features/followups/list.js";
import { entryOf, isVisible } from "../../mailbox/entries.js";
import { route } from "../dispatch.js";
import { object } from "../shape.js";

export const FOLLOWUP_ROUTES = {
  followups: route("reading", object({}), async () => {
    const found = await listFollowUps(isVisible);
    return {
      followups: found.map(({ header, due, overdue }) => ({
        entry: entryOf(header),
        due,
        overdue,
      })),
    };
  }),
};
