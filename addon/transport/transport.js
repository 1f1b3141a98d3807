// The seam between the bridge and whatever carries its bytes. A transport holds no rule.
// Bytes travel as strings of one character a byte, which is how Thunderbird hands out raw mail.

/**
 * @typedef {object} Transport
 * @property {() => Promise<number>} listen Opens a random port on 127.0.0.1 and gives its number.
 * @property {() => Promise<number>} accept Waits for the next socket.
 * @property {(socket: number) => Promise<string | null>} read The next bytes; null once closed.
 * @property {(socket: number, bytes: string) => Promise<boolean>} write False if the peer is gone.
 * @property {(socket: number) => Promise<void>} close Also ends a read or write that is waiting.
 * @property {(text: string, replace: boolean) => Promise<void>} publishConnection
 *   Writes the connection file, which goes at shutdown. Without `replace`, only if it is missing.
 * @property {(profile: string, text: string, replace: boolean) => Promise<void>} publishSettings
 *   Writes the settings file beside it, which stays.
 */

export {};
