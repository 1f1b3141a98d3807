// Installs add-ons, sets their optional permissions and collects their uncaught errors.

const { AddonManager } = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
const { ExtensionPermissions } = ChromeUtils.importESModule(
  "resource://gre/modules/ExtensionPermissions.sys.mjs",
);

/** What Thunderbird logs when a page closes, or an add-on stops, before a call is answered. */
const NOBODY_LEFT =
  /^(Promise re\w+|context\.runSafe\w* called) (after context unloaded|while context is inactive)/;

/** @type {Privileged[]} */
let errors = [];

/** @param {Privileged} message */
function note(message) {
  if (!(message instanceof Ci.nsIScriptError)) return;
  const minor = Ci.nsIScriptError.warningFlag | Ci.nsIScriptError.infoFlag;
  if (!(message.flags & minor) && !NOBODY_LEFT.test(message.errorMessage)) errors.push(message);
}
Services.console.getMessageArray().forEach(note);
Services.console.registerListener(note);

/** @param {string} id @returns {Privileged} */
export function extension(id) {
  return WebExtensionPolicy.getByID(id)?.extension;
}

/** @param {string} path */
export async function install(path) {
  const job = await AddonManager.getInstallForFile(await IOUtils.getFile(path));
  if (job.error) throw new Error(`${path} is not an add-on that installs (error ${job.error}).`);
  await job.install();
}

/** @param {string} id @param {string[]} names @param {boolean} granted */
export async function permit(id, names, granted) {
  const origins = names.filter((name) => name.includes("://"));
  const permissions = names.filter((name) => !origins.includes(name));
  await ExtensionPermissions[granted ? "add" : "remove"](
    id,
    { permissions, origins },
    extension(id),
  );
}

/** Errors from the add-on's pages, and from its Experiment, which runs out of the XPI itself.
 * @param {string} id */
export function takeErrors(id) {
  const uuid = JSON.parse(Services.prefs.getStringPref("extensions.webextensions.uuids", "{}"))[id];
  const places = [`moz-extension://${uuid}/`, `/${id}.xpi!/`];
  const taken = errors.filter((error) => places.some((place) => error.sourceName.includes(place)));
  errors = [];
  return taken.map((error) => `${error.errorMessage} (${error.sourceName}:${error.lineNumber})`);
}

/** Stops the add-on and starts it again. @param {string} id */
export async function reload(id) {
  const addon = await AddonManager.getAddonByID(id);
  await addon.disable();
  await addon.enable();
}

/** @param {string} id */
export async function granted(id) {
  const { permissions, origins } = await ExtensionPermissions.get(id);
  return [...permissions, ...origins];
}

/** @param {string} name */
export async function useTheme(name) {
  const id = name === "default" ? "default-theme" : `thunderbird-compact-${name}`;
  const theme = await AddonManager.getAddonByID(`${id}@mozilla.org`);
  if (!theme) throw new Error(`There is no theme ${name}. Use light, dark or default.`);
  if (!theme.isActive) await theme.enable();
}
