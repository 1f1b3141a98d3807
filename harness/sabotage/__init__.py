"""Removes each guard in turn, in a scratch copy, and shows that a check catches it."""
