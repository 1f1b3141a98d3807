// Everything that the add-on stores is a named record with a format version. A record that this
// release cannot read is copied to `unreadable/NAME` as it is loaded, so a later save loses nothing.

/** @template T */
export class StoredRecord {
  /**
   * @param {string} name
   * @param {number} version
   * @param {() => T} empty
   */
  constructor(name, version, empty) {
    this.name = name;
    this.version = version;
    this.empty = empty;
    /** Whether `load` found something that it could not read, and so gave the empty value. */
    this.unreadable = false;
  }

  /** @returns {Promise<T>} */
  async load() {
    const { [this.name]: stored } = await messenger.storage.local.get(this.name);
    if (stored === undefined) return this.empty();
    if (stored?.version === this.version && "value" in stored) return stored.value;
    this.unreadable = true;
    await messenger.storage.local.set({ [`unreadable/${this.name}`]: stored });
    return this.empty();
  }

  /** @param {T} value */
  save(value) {
    return messenger.storage.local.set({ [this.name]: { version: this.version, value } });
  }

  remove() {
    return messenger.storage.local.remove(this.name);
  }
}
