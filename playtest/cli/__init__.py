"""The `playtest` command. Heavy modules are imported inside the commands, so that `--help` is instant."""

from playtest.cli.entry import main

__all__ = ["main"]
