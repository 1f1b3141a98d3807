"""Picks the version that runs, and installs signed updates.

`trust` decides what to believe and `state` what to run, both without I/O. The rest is their shell.
Whatever a plain launch imports counts against its 100 ms, so heavy imports wait until needed.
"""
