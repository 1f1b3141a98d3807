// Thunderbird holds back news of a folder's count for a moment. Once this add-on has had it, so has
// every other, and a check can go on.

const GIVE_UP_MS = 2_000;
/** @type {Map<string | undefined, number>} */
const announced = new Map();

messenger.folders.onFolderInfoChanged.addListener((folder, { totalMessageCount }) => {
  if (totalMessageCount !== undefined) announced.set(folder.id, totalMessageCount);
});

/** @param {string} id */
export async function countAnnounced(id) {
  const deadline = performance.now() + GIVE_UP_MS;
  const { totalMessageCount } = await messenger.folders.getFolderInfo(id);
  while ((announced.get(id) ?? 0) !== totalMessageCount && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
