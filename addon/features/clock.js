// Work that falls due. It looks at the wall clock each second, since a timer set for the due time
// stands still while the machine sleeps.

const TICK_MS = 1_000;
/** After a failure, such as a mail server that is down. */
const RETRY_MS = 60_000;

/** Never runs `work` twice at once. @param {() => Promise<unknown>} work */
export async function keepDoing(work) {
  let wait = TICK_MS;
  try {
    await work();
  } catch (error) {
    console.warn("Draftsafe will try again", error);
    wait = RETRY_MS;
  }
  setTimeout(keepDoing, wait, work);
}
