"""The command line. A command imports what it needs when it runs, so that `--help` is instant."""

from labeltui.cli.root import main

__all__ = ["main"]
