"""Install Add-on From File, from the moment that the file has been picked."""

from harness import wait_for
from harness.user.hand import PROMPT

PICK_FILE = """
const { AddonManager } = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
const manager = await window.openAddonsMgr("addons://list/extension");
const install = await AddonManager.getInstallForFile(await IOUtils.getFile(path));
const browser = manager.docShell.chromeEventHandler;
AddonManager.installAddonFromAOM(browser, manager.document.documentURIObject, install);
"""


def install_from_file(sandbox, path):
    """Click Add on Thunderbird's own prompt, and return what the prompt said."""
    sandbox.chrome(PICK_FILE, path=path)
    wait_for(lambda: sandbox.user.sees(PROMPT), "the install prompt")
    words = sandbox.chrome("document.querySelector(prompt).textContent", prompt=PROMPT)
    sandbox.user.answer_prompt()
    return words
