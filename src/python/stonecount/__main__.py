"""The `stonecount` command."""

import signal
import sys

from ._native import run_command


def main() -> None:
    """Runs the command with the process's arguments, and exits with its status."""
    # Python's own handler would only run once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["stonecount", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
