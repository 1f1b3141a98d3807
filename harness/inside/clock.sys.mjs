// Moves time for one add-on: Date, performance.now, timers and alarms, from outside its XPI.

import { extension } from "./addons.sys.mjs";
import { evaluate, find } from "./pages.sys.mjs";

/**
 * Runs in the page. `wall` is how far the date is off, and `passed` the time that has been skipped.
 * @param {{wall: number, passed: number}} offsets
 */
function shift(offsets) {
  const page = /** @type {Privileged} */ (globalThis);
  const key = Symbol.for("harness.clock");
  if (page[key]) return page[key](offsets);

  const real = { Date, setTimeout, clearTimeout, now: performance.now.bind(performance) };
  const dateNow = () => real.Date.now() + offsets.wall;
  page.performance.now = () => real.now() + offsets.passed;
  page.Date = new Proxy(real.Date, {
    construct: (date, given) => Reflect.construct(date, given.length ? given : [dateNow()]),
    get: (date, name) => (name === "now" ? dateNow : Reflect.get(date, name)),
  });
  /** @type {Map<number, {due: number, run: () => void, native: number}>} */
  const timers = new Map();
  page.setTimeout = (/** @type {Privileged} */ act, ms = 0, /** @type {unknown[]} */ ...given) => {
    const run = () => {
      timers.delete(id);
      act(...given);
    };
    const id = real.setTimeout.call(page, run, ms);
    timers.set(id, { due: performance.now() + ms, run, native: id });
    return id;
  };
  page.clearTimeout = (/** @type {number} */ id) => {
    real.clearTimeout.call(page, timers.get(id)?.native ?? id);
    timers.delete(id);
  };
  page[key] = (/** @type {typeof offsets} */ next) => {
    offsets = next;
    for (const timer of [...timers.values()].sort((a, b) => a.due - b.due)) {
      real.clearTimeout.call(page, timer.native);
      timer.native = real.setTimeout.call(
        page,
        timer.run,
        Math.ceil(timer.due - performance.now()),
      );
    }
  };
}

/** @param {string} id @param {Parameters<typeof shift>[0]} offsets */
export async function set(id, offsets) {
  const addon = extension(id);
  const source = `(${shift})(${JSON.stringify(offsets)})`;
  Services.ppmm.sharedData.set("harness:prelude", { host: addon.uuid, source });
  Services.ppmm.sharedData.flush();
  for (const page of await find(id, "")) {
    await evaluate(page, [`() => ${source}`], {}).catch((error) => {
      if (!error.message?.startsWith("PageGone")) throw error;
    });
  }
  if (!addon.hasPermission("alarms")) return;
  const { alarms } = await addon.apiManager.asyncGetAPI("alarms", addon, "addon_parent");
  for (const alarm of [...alarms.values()]) {
    if (alarm.scheduledTime > Date.now() + offsets.wall) continue;
    if (!alarm.periodInMinutes) alarm.timer.cancel();
    alarm.observe();
  }
}
