// In Thunderbird since 137, and missing from the published types.

declare namespace messenger.messengerUtilities {
  function convertToPlainText(html: string): Promise<string>;
  function parseMailboxString(list: string): Promise<{ name?: string; email?: string }[]>;
}
