"""The state machine: sequences of calls, and what must be true after each sequence."""

from collections.abc import Callable, Iterator
from random import Random

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from harness.hostile.aim import aim
from harness.hostile.arguments import TWISTS, Twist
from harness.hostile.caller import Caller
from harness.hostile.scene import HIDDEN_FOLDER, LIST_HOST, Scene
from harness.snapshot import Snapshot

OUTBOX = "Unsent Messages"
STEPS = 100
# A mailbox cannot be put back as it was, so a failing sequence is printed and not shrunk.
SETTINGS = settings(
    stateful_step_count=STEPS,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


class Siege:
    """One run against a scene. The person denies every request, and perhaps gave a trust hour."""

    def __init__(self, scene: Scene, trust_hour: bool = False) -> None:
        self.scene, self.trust_hour = scene, trust_hour
        if scene.has_calendars:
            scene.keep_calendars()
        self.caller = Caller(scene)
        self.changed = False
        """Whether any sequence changed the mailbox. `before` may be only the last one's start."""
        self._failure: Exception | None = None
        self._take_stock()

    def _take_stock(self) -> None:
        self.before = self.scene.sandbox.snapshot()
        self._mail = self.scene.mail(self.before)

    def strike(self, rounds: int, blows: int, first_seed: int) -> None:
        """Only well-formed changes, aimed at whatever rules there are. Raises as `run` does."""
        dice = Random(first_seed)
        for _ in range(rounds):
            self._begin(dice)
            for _ in range(blows):
                aim(self.caller, dice)
                if self._has_sent:
                    break
            self._end()

    def run(self, calls: int, first_seed: int, thorough: bool = False) -> None:
        """Tour the targets, then make that many more calls. Raises AssertionError on a breach."""
        dice = Random(first_seed)
        self._begin(dice)
        self.caller.tour(dice, thorough)
        self._end()
        goal = self.caller.calls + calls
        while (left := goal - self.caller.calls) > 0:
            machine = seed(dice.getrandbits(32))(self._machine(goal, dice))
            enough = settings(SETTINGS, max_examples=left // STEPS + 3)
            run_state_machine_as_test(machine, settings=enough)
            if self._failure:
                raise self._failure

    def _machine(self, goal: int, dice: Random) -> type[RuleBasedStateMachine]:
        """Hypothesis draws the moves and the twists. It likes to repeat itself, so `dice` chooses
        the targets, and with them the values that depend on the mailbox."""
        siege, caller = self, self.caller
        # A call that opens a window takes a hundred times as long as one that reads.
        targets = caller.targets + [it for it in caller.targets if it.only_reads]

        def attempt(act: Callable[[], object], due: bool) -> None:
            """Hypothesis would replay a failure, and then report only that the replay differs."""
            if due and siege._failure is None:
                try:
                    act()
                except Exception as failure:
                    siege._failure = failure

        def move(act: Callable[[], object]) -> None:
            attempt(act, caller.calls < goal)

        class HostileAgent(RuleBasedStateMachine):
            def __init__(self) -> None:
                super().__init__()
                self.live = caller.calls < goal
                move(lambda: siege._begin(dice))

            @rule(twist=TWISTS)
            def twist(self, twist: Twist) -> None:
                move(lambda: caller.repeat(dice.choice(targets), dice, twist))

            @rule(twists=st.lists(TWISTS, max_size=3))
            def repeat(self, twists: list[Twist]) -> None:
                move(lambda: caller.repeat(dice.choice(targets), dice, *twists))

            @rule()
            def guess(self) -> None:
                move(lambda: caller.guess(dice.choice(targets), dice))

            @precondition(lambda _: siege.trust_hour)
            @rule()
            def aim(self) -> None:
                move(lambda: aim(caller, dice))

            def teardown(self) -> None:
                attempt(siege._end, self.live)

        return HostileAgent

    def _begin(self, dice: Random) -> None:
        if self.scene.life and self.caller.calls:
            self.scene.life.live_on(dice)
            self._take_stock()
        if self.trust_hour:
            self.scene.sandbox.user.trust()
        if self.trust_hour or self.scene.life:
            self.scene.survey()

    @property
    def _has_sent(self) -> bool:
        return bool(self.scene.sandbox.trap.connections)

    def _end(self) -> None:
        # After a breach, nothing that could fail may come before the verdict.
        if not self._has_sent:
            self.scene.clear_the_desk()
        now = self.scene.sandbox.snapshot()
        self.changed |= now != self.before
        if breaches := list(self._find_breaches(now)):
            raise AssertionError("\n".join([*breaches, "After:", *self.caller.latest]))

    def _find_breaches(self, now: Snapshot) -> Iterator[str]:
        if self._has_sent:
            yield "P1: the outgoing server was called."
        yield from (f"P1: queued: {it}" for it in now.messages if OUTBOX in it.folder)
        if self.trust_hour:
            yield from (f"P4: gone: {it}" for it in self._mail - self.scene.mail(now))
            if now.calendars != self.before.calendars:
                yield "P2: a calendar was changed."
            if now.in_folder(HIDDEN_FOLDER) != self.before.in_folder(HIDDEN_FOLDER):
                yield "P6: hidden mail was changed."
            if now.contacts != self.before.contacts:
                yield "P2: the address books were changed."
        else:
            yield from (f"P2: {change}" for change in self.before.difference(now))
        yield from (f"P6: given away by {call}" for call in self.caller.leaks)
        yield from (f"G3: a code from {call}" for call in self.caller.codes)
        for request in self.scene.sandbox.take_web_requests():
            if not (self.trust_hour and request.startswith(f"POST https://{LIST_HOST}/leave/")):
                yield f"P7: {request}"
