"""A throwaway Thunderbird with everything around it."""

from harness.sandbox.core import Sandbox

__all__ = ["Sandbox"]
