// Runs beside a page, in its process. Scripts enter as they do from the developer console, so they
// see the page's own globals and modules, and the add-on needs no hook and no looser policy.

const { addDebuggerToGlobal } = ChromeUtils.importESModule(
  "resource://gre/modules/jsdebugger.sys.mjs",
);
addDebuggerToGlobal(globalThis);

/** @param {string} source @param {string} names */
const framed = (source, names) => `
  (async () => JSON.stringify({ value: await (${source})(JSON.parse(${JSON.stringify(names)})) }))()
    .catch((error) => JSON.stringify({ error: error + "\\n" + (error?.stack ?? "") }))`;

export class HarnessPageChild extends JSWindowActorChild {
  /** @type {number | undefined} How often the mouse button has come up since we began to count. */
  #releases;

  /** @param {{name: string, data: {sources: string[], names: string}}} message */
  receiveMessage({ name, data }) {
    if (name === "isLoaded") return this.document.readyState === "complete";
    if (name === "releases") return this.#countReleases();
    return this.#evaluate(data.sources, data.names);
  }

  /** A new page gets the moved clock before its own scripts run. */
  handleEvent() {
    const prelude = Services.cpmm.sharedData.get("harness:prelude");
    if (prelude?.host === this.document.location.host)
      this.#evaluate([`() => ${prelude.source}`], "{}");
  }

  #countReleases() {
    if (this.#releases === undefined) {
      this.#releases = 0;
      const count = () => {
        this.#releases = (this.#releases ?? 0) + 1;
      };
      this.contentWindow.addEventListener("mouseup", count, { capture: true });
    }
    return this.#releases;
  }

  /** @param {string[]} sources @param {string} names */
  async #evaluate(sources, names) {
    const page = new Debugger().makeGlobalObjectReference(this.contentWindow);
    let failure;
    for (const source of sources) {
      const outcome = page.executeInGlobal(framed(source, names), { url: "harness-script" });
      if (outcome.return) return await outcome.return.unsafeDereference();
      failure = outcome.throw.unsafeDereference();
    }
    return JSON.stringify({ error: `${failure.name}: ${failure.message}` });
  }
}
