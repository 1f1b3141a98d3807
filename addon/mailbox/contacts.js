// Local contacts, once the person has allowed them. Never a remote directory: that is a request.

const MAX_CONTACTS = 200;

/** @param {string} query */
export async function findContacts(query) {
  if (!(await messenger.permissions.contains({ permissions: ["addressBooks"] }))) {
    return { allowed: false, contacts: [] };
  }
  const cards = await messenger.contacts.quickSearch({ searchString: query, includeRemote: false });
  const contacts = cards.flatMap(({ properties }) =>
    [properties.PrimaryEmail, properties.SecondEmail]
      .filter(Boolean)
      .map((address) => ({ name: properties.DisplayName ?? "", address })),
  );
  return { allowed: true, contacts: contacts.slice(0, MAX_CONTACTS) };
}
