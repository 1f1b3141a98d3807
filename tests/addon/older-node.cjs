// The add-on is written for Thunderbird's JavaScript, which is years ahead of Debian 12's Node 18.

require("core-js/stable");

globalThis.crypto ??= require("node:crypto").webcrypto;
globalThis.File ??= require("node:buffer").File;
