// Everything that a holder of the token can reach. No route takes code, an API name, a URL or a
// file path, and none leads to the code that sends or to the click that approves.

import { COMPOSE_ROUTES } from "./routes/compose.js";
import { FOLLOWUP_ROUTES } from "./routes/followups.js";
import { HEALTH_ROUTES } from "./routes/health.js";
import { READING_ROUTES } from "./routes/reading.js";
import { REQUEST_ROUTES } from "./routes/requests.js";

export const ROUTES = Object.freeze({
  ...HEALTH_ROUTES,
  ...READING_ROUTES,
  ...REQUEST_ROUTES,
  ...COMPOSE_ROUTES,
  ...FOLLOWUP_ROUTES,
});
