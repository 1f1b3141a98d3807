// The Follow up tag. The bridge may import this.

export const FOLLOW_UP = "draftsafe-followup";

const COLOR = "#D9480F";

/** Thunderbird silently drops a tag that it does not know, and the person can delete ours. */
export async function ensureFollowUpTag() {
  const known = async () =>
    (await messenger.messages.tags.list()).map(({ key, tag }) => [key, tag]);
  const names = new Map(/** @type {[string, string][]} */ (await known()));
  if (names.has(FOLLOW_UP)) return;
  // Two tags may not share a name.
  const name = messenger.i18n.getMessage("followUpTag");
  const taken = [...names.values()].includes(name);
  try {
    await messenger.messages.tags.create(FOLLOW_UP, taken ? `${name} (Draftsafe)` : name, COLOR);
  } catch (error) {
    if (!(await known()).some(([key]) => key === FOLLOW_UP)) throw error;
  }
}
