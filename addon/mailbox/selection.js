// What the person has selected or open.

import { allOf, entryOf, isVisible } from "./entries.js";
import { visibleFolders } from "./folders.js";

const MAX_SELECTED = 100;

export async function describeSelection() {
  const [current] = await messenger.mailTabs.query({ active: true, lastFocusedWindow: true });
  const tab = current ?? (await messenger.mailTabs.query({}))[0];
  const chosen = tab?.id ? await allOf(await messenger.mailTabs.getSelectedMessages(tab.id)) : [];
  const selected = chosen.filter(isVisible);
  const open = [];
  for (const { id } of await messenger.tabs.query({ type: "messageDisplay" })) {
    if (id) open.push(...(await messenger.messageDisplay.getDisplayedMessages(id)));
  }
  return {
    folder: (await visibleFolders()).find(({ id }) => id === tab?.displayedFolder?.id) ?? null,
    selected: selected.slice(0, MAX_SELECTED).map(entryOf),
    selectedCount: selected.length,
    open: open.filter(isVisible).map(entryOf),
  };
}
