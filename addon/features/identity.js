// How the person's lists know a message again: Thunderbird's numbers change with every move.

import { referenceOf } from "../mailbox/entries.js";

/** Equal for a message's copies, and after a move. @param {{messageId: string, date: number}} message */
export const identityOf = ({ messageId, date }) => `${date} ${messageId}`;

/** @param {messenger.messages.MessageHeader} header */
export const identityOfHeader = (header) => identityOf(referenceOf(header));
