// Calls to one run of the native host, draftsafe/bridge/host.py.

const HOST_NAME = "draftsafe";

export class Host {
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #waiting = new Map();
  #lastCall = 0;
  /** @type {Error | undefined} */
  #end;
  #port = messenger.runtime.connectNative(HOST_NAME);

  constructor() {
    this.#port.onMessage.addListener((/** @type {any} */ { id, result, error }) => {
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) call?.reject(new Error(error));
      else call?.resolve(result);
    });
    this.#port.onDisconnect.addListener(({ error }) => this.stop(error?.message));
  }

  /** @param {string} name @param {unknown[]} args @returns {Promise<any>} */
  async call(name, ...args) {
    if (this.#end) throw this.#end;
    const call = Promise.withResolvers();
    this.#port.postMessage({ id: ++this.#lastCall, name, args });
    this.#waiting.set(this.#lastCall, call);
    return call.promise;
  }

  /** Fails every call, waiting or to come. */
  stop(reason = "The native host has ended.") {
    this.#end ??= new Error(reason);
    this.#port.disconnect();
    for (const call of this.#waiting.values()) call.reject(this.#end);
    this.#waiting.clear();
  }
}
