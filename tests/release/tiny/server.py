"""A tiny wheel's `draftsafe serve`: enough MCP for a real client, and the flaws a test asks for."""

import json
import os
import sys
import time
from pathlib import Path

from draftsafe import __version__

FLAW = (Path(__file__).parent / "flaw.txt").read_text()


def answer(method, params):
    if method == "initialize":
        info = {"name": "draftsafe", "version": __version__}
        version = params["protocolVersion"]
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info}
    if method == "tools/list":
        return {"tools": [{"name": "check_connection", "inputSchema": {"type": "object"}}]}
    if method == "tools/call":
        facts = {"serverVersion": __version__, "pid": os.getpid(), "given": params.get("arguments")}
        return {"content": [], "structuredContent": facts}
    return None


def main(argv):
    if os.environ.get("DRAFTSAFE_MODE") == "wrong":
        print("DRAFTSAFE_MODE is wrong", file=sys.stderr)
        return 2
    for_updater = False
    for line in sys.stdin:
        message = json.loads(line)
        if "id" not in message:
            continue
        for_updater = for_updater or "draftsafe-updater" in line
        if FLAW.endswith("always") or not for_updater:
            if FLAW.startswith("crashes"):
                print('Traceback, on the wrong stream\n{"level": "error"}', flush=True)
                return 1
            if FLAW.startswith("hangs"):
                time.sleep(60)
        result = answer(message["method"], message.get("params"))
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
    return 0
