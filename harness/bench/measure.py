"""Times each contender on a corpus. A wrong answer ends the run."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from harness.agent import Agent
from harness.bench.corpus import Corpus, Question
from harness.errors import HarnessError
from harness.sandbox import Sandbox
from harness.waiting import wait_for

Figures = dict[str, Any]

REPEATS = 21
NEWEST = 20
POLL_SECONDS = 0.5
PATIENCE_SECONDS = 3600
QUERY_SECONDS = 45  # Thunderbird's body search is stopped here, which makes its time a lower bound.

# It runs on in the seeder add-on, as one script may not take so long.
TIMED = """
const { messages } = messenger;
const started = performance.now();
const state = (globalThis.timed = { found: [], seconds: null, stopped: false });
const drain = async (page) => {
  state.found.push(...page.messages.map((header) => header.headerMessageId));
  if (page.id) await drain(await messages.continueList(page.id));
};
(async () => {
  for (const folder of folders) await drain(await messages.list(folder));
  if (body) {
    const id = await messages.query({ body, returnMessageListId: true });
    const stop = setTimeout(() => { state.stopped = true; messages.abortList(id); }, limit * 1000);
    await drain({ id, messages: [] });
    clearTimeout(stop);
  }
  state.seconds = (performance.now() - started) / 1000;
})();
return null;
"""
WATCH_STALLS = """
let last = performance.now();
window.longestStall = 0;
window.stallWatch = setInterval(() => {
  window.longestStall = Math.max(window.longestStall, performance.now() - last);
  last = performance.now();
}, 10);
return null;
"""


def median_ms(action: Callable[[], object], repeats: int = REPEATS) -> float:
    def once() -> float:
        started = time.perf_counter()
        action()
        return (time.perf_counter() - started) * 1000

    return statistics.median(once() for _ in range(repeats))


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise HarnessError(f"{what} gave {str(found)[:300]}, not {str(wanted)[:300]}.")


def _size(folder: Path, pattern: str) -> int:
    return sum(path.stat().st_size for path in folder.rglob(pattern) if path.is_file())


def notmuch(program: str, corpus: Corpus) -> Figures:
    settings = corpus.maildir.with_name("notmuch-config")
    settings.write_text(f"[database]\npath={corpus.maildir}\n[maildir]\nsynchronize_flags=false\n")
    env = {**os.environ, "NOTMUCH_CONFIG": str(settings)}

    def run(*arguments: str) -> str:
        command = [program, *arguments]
        return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout

    seconds = median_ms(lambda: run("new", "--quiet"), repeats=1) / 1000
    queries = {}
    for question in corpus.questions:
        search = partial(run, "search", f"--limit={NEWEST}")
        names = search("--output=messages", question.notmuch).replace("id:", "").split()
        expect(f"notmuch, for {question.title},", names, question.answer[::-1][:NEWEST])
        queries[question.title] = median_ms(partial(search, question.notmuch))
    size = _size(corpus.maildir / ".notmuch", "*")
    return {"buildSeconds": seconds, "bytes": size, "queriesMs": queries}


def _timed(sandbox: Sandbox, folders: list[str], body: str = "") -> Figures:
    sandbox.seeder.eval(TIMED, folders=folders, body=body, limit=QUERY_SECONDS)
    done = partial(sandbox.seeder.eval, "timed.seconds !== null && timed")
    return dict(wait_for(done, "Thunderbird", PATIENCE_SECONDS))


def thunderbird(sandbox: Sandbox, corpus: Corpus, count: int) -> Figures:
    listing = _timed(sandbox, [f"account1://{path.name}" for path in corpus.mboxes.iterdir()])
    expect("messages.list", len(listing["found"]), count)
    rare = corpus.questions[0]
    query = _timed(sandbox, [], rare.arguments["query"])
    found = set(query["found"])
    expect(
        "messages.query", found, set(rare.answer) & found if query["stopped"] else set(rare.answer)
    )
    return {
        "listSeconds": listing["seconds"],
        "bodySearchSeconds": query["seconds"],
        "bodySearchStopped": query["stopped"],
    }


def _memory(agent: Agent) -> int:
    total = 0
    for process in (agent.process, *agent.process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def _build(sandbox: Sandbox, agent: Agent, count: int, started: float) -> Figures:
    headers, memory = None, 0
    while True:
        index = agent.call("check_connection")["index"]
        seconds, memory = time.perf_counter() - started, max(memory, _memory(agent))
        if index["state"] == "ready" or index.get("listed") == count:
            headers = headers or seconds
        if index["state"] == "ready":
            break
        if "problem" in index or seconds > PATIENCE_SECONDS:
            raise HarnessError(f"The index was not built: {index}")
        time.sleep(POLL_SECONDS)
    expect("check_connection", index["indexed"], count)
    stall = sandbox.chrome("clearInterval(window.stallWatch); return window.longestStall")
    return {"buildSeconds": seconds, "headerSeconds": headers, "memory": memory, "stallMs": stall}


def _ask(agent: Agent, question: Question) -> float:
    ask = partial(agent.call, "search_messages", **question.arguments)
    found = ask()
    names = [row["messageId"] for row in found["messages"]]
    wanted = question.answer[::-1][:NEWEST], len(question.answer)
    expect(f"Draftsafe, for {question.title},", (names, found["total"]), wanted)
    return median_ms(ask)


def _settle(agent: Agent) -> None:
    """The server tidies a new index once."""
    wait_for(lambda: agent.process.cpu_percent(1) < 10, "the server to rest", PATIENCE_SECONDS)


def draftsafe(sandbox: Sandbox, corpus: Corpus, count: int) -> Figures:
    sandbox.chrome(WATCH_STALLS)
    with sandbox.agent() as agent:
        figures = _build(sandbox, agent, count, time.perf_counter())
        _settle(agent)
        figures["queriesMs"] = {q.title: _ask(agent, q) for q in corpus.questions}
        summarize = partial(agent.call, "summarize_mailbox")
        expect("summarize_mailbox", summarize()["total"], count)
        figures["summaryMs"] = median_ms(summarize, repeats=5)
        last = agent.call("search_messages", header_message_id=corpus.longest_thread[-1])
        thread = partial(agent.call, "get_thread", message_id=last["messages"][0]["id"])
        expect("get_thread", thread()["messages"][0]["messageId"], corpus.longest_thread[0])
        figures |= {"threadMs": median_ms(thread), "threadLength": thread()["total"]}
    return figures | {"bytes": _size(sandbox.home / ".local/state/draftsafe/mail", "*")}
