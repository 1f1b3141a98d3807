"""The server's instructions and prompts, through the real stdio server."""

import re
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from draftsafe import prompts
from draftsafe.tools._catalog import catalog

NOT_TOOLS = {"awaiting_reply"}


def tools_named(text):
    return set(re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", text)) - NOT_TOOLS


def test_the_instructions_name_only_tools_that_exist():
    assert set() < tools_named(prompts.INSTRUCTIONS) <= set(catalog("review"))


@pytest.mark.parametrize("mode", ["review", "read_only"])
@pytest.mark.parametrize("name", prompts.PROMPTS)
def test_a_prompt_names_only_tools_that_its_mode_offers(name, mode):
    assert set() < tools_named(prompts.write(name, {}, mode)) <= set(catalog(mode))


def test_a_client_gets_a_prompt_with_the_persons_words_or_a_clear_refusal(tmp_path):
    async def converse():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "draftsafe", "serve"], env={"HOME": str(tmp_path)}
        )
        async with Client(server, mode="legacy") as client:
            assert client.instructions == prompts.INSTRUCTIONS
            assert [it.name for it in (await client.list_prompts()).prompts] == [*prompts.PROMPTS]
            got = await client.get_prompt("answer_this_message", {"gist": "Yes, {Friday}."})
            assert got.messages[0].content.text.endswith("should say: Yes, {Friday}.")
            with pytest.raises(MCPError, match="no prompt 'send_it'"):
                await client.get_prompt("send_it")
            with pytest.raises(MCPError, match="only argument"):
                await client.get_prompt("triage_inbox", {"colour": "red"})

    anyio.run(converse)
