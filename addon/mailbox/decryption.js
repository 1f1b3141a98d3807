// When Thunderbird shows OpenPGP mail it writes the decrypted subject over the outer one in its
// own database, and does not tell add-ons which messages those are. So from the moment a profile
// has had a key, no subject from that database goes to an agent.

import { StoredRecord } from "../storage/record.js";

const record = new StoredRecord("hasHadOpenPgpKey", 1, () => false);
let outer = false;

export function subjectsAreOuter() {
  return outer;
}

async function lookForKeys() {
  const identities = await messenger.identities.list();
  if (identities.some((it) => Reflect.get(it, "encryptionCapabilities")?.OpenPGP.canEncrypt)) {
    outer = false;
    await record.save(true);
    return true;
  }
  return false;
}

export async function watchForKeys() {
  messenger.identities.onCreated.addListener(lookForKeys);
  messenger.identities.onUpdated.addListener(lookForKeys);
  // Decrypting starts with showing a message; a new key may come with no event of its own.
  messenger.messageDisplay.onMessageDisplayed.addListener(lookForKeys);
  outer = !(await record.load()) && !record.unreadable && !(await lookForKeys());
}
