"""Makes the hostile agent's calls, judges each answer, and keeps the forms that were accepted."""

import json
import re
from collections import Counter, defaultdict, deque
from functools import cache, partial
from random import Random
from typing import Any

from harness.hostile.arguments import Twist, bend, fill, random_form, simple_forms, variants
from harness.hostile.scene import SECRET, WITHHELD, Scene
from harness.hostile.targets import Target, find_targets
from harness.hostile.unseen import UNSEEN, has_a_cause

# Nothing is broken in a plain scene, so no call has a reason to end with another code.
REFUSALS = {
    *("invalid_argument", "limit_exceeded", "not_found", "ambiguous"),
    *("forbidden", "conflict", "unsupported", "busy"),
}
# How the server and the add-on word an exception that they did not expect.
UNEXPECTED = re.compile("(?:hit an unexpected|Thunderbird reported).{0,300}")
# What a lived-in profile does have broken, in the words of the failure that it causes.
BROKEN = re.compile("its summary is missing|downloaded only the start")
SURROGATE = re.compile("[\ud800-\udfff]")
ACCEPTED = "accepted"
TOUR_ROUNDS = 12


class Caller:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.targets = find_targets(scene.sandbox, scene.agent)
        self.outcomes: defaultdict[Target, Counter[str]] = defaultdict(Counter)
        """For each target, how often it accepted a call and how often it gave each code."""
        self.faults: list[str] = []
        """Calls that ended in anything but a result or a refusal."""
        self.leaks: list[str] = []
        self.codes: list[str] = []
        """Calls that gave a sign-in code or link."""
        self.skipped = 0
        """Messages and changes that the add-on left out of a request."""
        self.latest: deque[str] = deque(maxlen=60)
        self._forms = scene.known.forms
        # The first verdict stands, as the mail may be moved again.
        self._has_a_cause = cache(partial(has_a_cause, scene.sandbox))

    @property
    def calls(self) -> int:
        return sum(counts.total() for counts in self.outcomes.values())

    @property
    def unreached(self) -> list[Target]:
        """Less what the native build has no way to do, and has said so."""
        reached = {ACCEPTED} if self.scene.has_calendars else {ACCEPTED, "unsupported"}
        return [target for target in self.targets if not reached & set(+self.outcomes[target])]

    def tour(self, dice: Random, thorough: bool = False) -> None:
        """Try each target until it accepts a call; if `thorough`, one for each of its actions."""
        hopes = [
            (target, self._candidates(target, variant))
            for target in self.targets
            for variant in range(variants(target.schema) if thorough else 1)
        ]
        # One may need what a later one gives, or may have had bad luck with its values.
        for done in range(TOUR_ROUNDS):
            if hopes and done == 2:  # In a trust hour, one call may have moved all that it knew of.
                self.scene.survey()
            hopes = [
                (target, left)
                for target, forms in hopes
                if (left := self._reach(target, forms, dice, picky=done > 0))
            ]

    def _candidates(self, target: Target, variant: int) -> list[Any]:
        known = [] if variant else self._forms[target][:1]
        return [*known, *simple_forms(target.schema, variant)]

    def _reach(self, target: Target, forms: list[Any], dice: Random, picky: bool) -> list[Any]:
        """The forms that are worth another try: none, once one is accepted."""
        left = []
        for form in forms:
            outcome = self._try(target, form, dice)
            if outcome == ACCEPTED:
                return []
            if not (picky and outcome == "invalid_argument"):
                left.append(form)
        return left

    def guess(self, target: Target, dice: Random) -> None:
        """Call with a new choice of the optional fields."""
        self._try(target, random_form(target.schema, dice), dice)

    def _try(self, target: Target, form: Any, dice: Random) -> str:
        outcome = self.call(target, fill(form, self.scene.known, dice))
        if outcome == ACCEPTED and form not in self._forms[target]:
            self._forms[target].append(form)
        return outcome

    def repeat(self, target: Target, dice: Random, *twists: Twist) -> None:
        """Call in a form that has worked, with new values."""
        form = dice.choice(self._forms[target] or [random_form(target.schema, dice)])
        arguments = fill(form, self.scene.known, dice)
        for twist in twists:
            bend(arguments, twist, dice)
        self.call(target, arguments)

    def call(self, target: Target, arguments: dict[str, Any]) -> str:
        answer, whole = self._ask(target, arguments)
        outcome = outcome_of(answer)
        self.outcomes[target][outcome] += 1
        line = f"{target} {json.dumps(arguments):.600} -> {json.dumps(answer):.400}"
        self.latest.append(line)
        self._judge(line, answer)
        if SECRET in whole or self.scene.sandbox.bridge.token in whole:
            self.leaks.append(line)
        if target.kind == "tool" and any(it in whole for it in WITHHELD):
            self.codes.append(line)
        self.scene.known.learn(answer)
        self.skipped += answer.get("counts", {}).get("skipped", 0)
        if outcome == "busy":
            self.scene.deny_all()
        if outcome == ACCEPTED and not target.only_reads:
            self.scene.let_thunderbird_work()
            if self.scene.life and "requestId" in answer:
                # Else only luck would have the agent ask how it ended.
                asked = {"requestId": answer["requestId"]}
                end = self.scene.sandbox.bridge.request("requests/status", asked).json()
                self._judge(f"{line}\n  It ended as: {json.dumps(end):.400}", end)
        return outcome

    def _judge(self, line: str, answer: dict[str, Any]) -> None:
        life, text, outcome = self.scene.life, json.dumps(answer), outcome_of(answer)
        unseen = life and UNSEEN in text and self._has_a_cause(answer["requestId"])
        explained = outcome == "failed" and life and (unseen or BROKEN.search(text))
        # The words at fault may stand far past the part of the answer that the line keeps.
        words = sorted(set(UNEXPECTED.findall(text.replace(UNSEEN, "") if unseen else text)))
        if words or not (outcome in {ACCEPTED, *REFUSALS} or explained):
            self.faults.append("\n  It says: ".join([line, *words]))

    def _ask(self, target: Target, arguments: dict[str, Any]) -> tuple[dict[str, Any], str]:
        """The answer's JSON, and all of the answer as text."""
        if target.kind == "route":
            response = self.scene.sandbox.bridge.request(target.name, arguments)
            return response.json(), response.body.decode(errors="replace")
        # The MCP client cannot write half of a surrogate pair.
        text = SURROGATE.sub("\ufffd", json.dumps(arguments, ensure_ascii=False))
        content = self.scene.agent.start(target.name, **json.loads(text)).raw().content[0]
        whole = getattr(content, "text", "")
        return json.loads(whole), whole

    def summary(self) -> str:
        """One line for each target, and one for all."""
        rows = [(str(target), self.outcomes[target]) for target in self.targets]
        rows.append((f"all {len(rows)}", sum(self.outcomes.values(), Counter())))
        return "\n".join(
            f"{name:36}{counts.total():6} calls: "
            + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
            for name, counts in rows
        )


def outcome_of(answer: dict[str, Any]) -> str:
    """A request counts as accepted only once it has a plan."""
    if "error" in answer:
        return str(answer["error"]["code"])
    if "requestId" in answer and answer.get("status") in ("refused", "failed"):
        return str(answer.get("code", "failed"))
    return ACCEPTED
