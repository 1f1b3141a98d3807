const { clearTimeout, setTimeout } = ChromeUtils.importESModule(
  "resource://gre/modules/Timer.sys.mjs",
);

/** Less than Marionette's own limit, whose error says nothing of what was awaited. */
const PATIENCE_MS = 200_000;

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @template T @param {Promise<T>} work @param {string} what @returns {Promise<T>} */
export function inTime(work, what) {
  return new Promise((resolve, reject) => {
    const late = () => reject(new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`));
    const timer = setTimeout(late, PATIENCE_MS);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
