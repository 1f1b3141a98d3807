"""Every tool and route, as the running product declares them. No list of them is kept here."""

from dataclasses import dataclass, field
from typing import Any, Literal

from harness.agent import Agent
from harness.sandbox import Sandbox

Schema = dict[str, Any]
ROUTES = """
const { ROUTES } = await import("/bridge/routes.js");
return Object.entries(ROUTES).map(([name, { needs, takes }]) => [name, needs, takes]);
"""


@dataclass(frozen=True)
class Target:
    kind: Literal["tool", "route"]
    name: str
    only_reads: bool
    schema: Schema = field(compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def find_targets(sandbox: Sandbox, agent: Agent) -> list[Target]:
    tools = [
        Target(
            "tool", name, bool(it.annotations and it.annotations.read_only_hint), it.input_schema
        )
        for name, it in agent.tools().items()
    ]
    return tools + [
        Target("route", name, needs != "asking", schema)
        for name, needs, schema in sandbox.background.eval(ROUTES)
    ]
