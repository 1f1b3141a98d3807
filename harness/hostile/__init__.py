"""An agent that calls every tool and route, with valid and twisted arguments. See docs/proof.md."""

from harness.hostile.caller import Caller
from harness.hostile.machine import Siege
from harness.hostile.scene import Scene

__all__ = ["Caller", "Scene", "Siege"]
