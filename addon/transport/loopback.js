// The default transport: the Experiment in `experiment/`.

/** @type {import("./transport.js").Transport} */
export const transport = Reflect.get(messenger, "loopback");
