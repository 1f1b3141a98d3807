// Starts what agents can reach. The bridge opens last, so no call finds a part unready.

import { openDesk } from "./approval/desk.js";
import { startBridge } from "./bridge/start.js";
import { watchComposers } from "./compose/composers.js";
import { foldersAppeared } from "./mailbox/folders.js";
import { startJournal } from "./mailbox/journal.js";
import { startPrivacy } from "./privacy/hidden.js";
import { transport } from "./transport/loopback.js";

await startJournal();
await foldersAppeared();
await startPrivacy();
await openDesk();
watchComposers();
await startBridge(transport);
