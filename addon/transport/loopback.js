// This build's transport: the Experiment in `experiment/` if it has one, or else the native host.

import { nativeTransport } from "./native.js";

/** @type {import("./transport.js").Transport} */
export const transport = Reflect.get(messenger, "loopback") ?? nativeTransport();
