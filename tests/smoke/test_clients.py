"""Other clients reach the mail, and `doctor` follows their entries to a running Thunderbird."""

import json
import shutil
import subprocess
from pathlib import Path

from draftsafe.prompts import PROMPTS
from harness import letter
from tests.smoke.common import indexed

CLIENT = Path(__file__).with_name("typescript-client.js")


def run(sandbox, *command, **env):
    return subprocess.run(
        sandbox.command(*command),
        env=sandbox.env | env,
        capture_output=True,
        text=True,
        timeout=240,
    )


def test_the_typescript_sdk_lists_the_tools_and_reads_a_message(sandbox, agent):
    sandbox.seeder.add(sandbox.seeder.folder("Clients"), letter("Second client", "Grüße, 会議 🎉"))
    done = run(sandbox, "node", CLIENT, "Second client", "draftsafe", "launch")
    assert done.returncode == 0, done.stderr
    seen = {"tools": list(agent.tools()), "prompts": list(PROMPTS), "body": "Grüße, 会議 🎉"}
    assert json.loads(done.stdout) == seen


def test_doctor_tells_a_working_entry_from_one_that_cannot_find_thunderbird(
    sandbox, agent, tmp_path
):
    indexed(agent)
    program = shutil.which("draftsafe", path=sandbox.env["PATH"])
    entry = {"command": program, "args": ["launch"]}
    (tmp_path / ".claude.json").write_text(json.dumps({"mcpServers": {"draftsafe": entry}}))
    (tmp_path / "config.toml").write_text(
        f'[mcp_servers.draftsafe]\ncommand = "{program}"\nargs = ["launch"]\n'
        f'env.DRAFTSAFE_CONNECTION_FILE = "{tmp_path}/elsewhere.json"\n'
    )
    places = dict.fromkeys(("CLAUDE_CONFIG_DIR", "CODEX_HOME"), str(tmp_path))
    done = run(sandbox, "draftsafe", "doctor", "--json", **places)
    assert [(it["link"], it["code"]) for it in json.loads(done.stdout)["checks"]] == [
        ("client", "ok"),
        ("client", "wrong_environment"),
        ("updates", "ok"),
        ("add-on", "unlisted_profile"),
        ("bridge", "ok"),
        ("index", "ok"),
    ]
    assert done.returncode == 1
    assert sandbox.bridge.token not in done.stdout + done.stderr
