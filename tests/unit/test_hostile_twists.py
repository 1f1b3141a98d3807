"""However the hostile agent's twists follow one another, it can still make the call."""

import json
from copy import deepcopy
from random import Random

import pytest

from harness.hostile.arguments import ODD_OTHERS, Twist, bend


def twisted(twist, seed):
    arguments, dice = {"rows": [{"id": "a"}]}, Random(seed)
    for _ in range(3):
        bend(arguments, twist, dice)
        assert len(json.dumps(arguments)) < 200_000
    return arguments


@pytest.mark.parametrize("odd", ODD_OTHERS, ids=repr)
def test_an_odd_value_is_never_put_inside_itself_or_changed_for_later_calls(odd):
    twist = Twist("other", "", 0, deepcopy(odd))
    for seed in range(30):
        twisted(twist, seed)
    assert twist.other == odd


def test_repeats_pass_the_longest_list_and_do_not_multiply():
    calls = [twisted(Twist("repeat", "", 0, None), seed) for seed in range(30)]
    assert any(len(call["rows"]) > 2000 for call in calls)
