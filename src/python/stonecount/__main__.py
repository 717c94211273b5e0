"""The `stonecount` command."""

import glob
import signal
import sys

from ._native import run_command


def main() -> None:
    """Runs the command with the process's arguments, and exits with its status."""
    # Python's own handler would only run once the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    if sys.platform == "win32":
        # The shell leaves wildcards to the program. Brackets are none there.
        arguments = [name for each in arguments for name in sorted(glob.glob(each.replace("[", "[[]"))) or [each]]
    sys.exit(run_command(["stonecount", *arguments]))


if __name__ == "__main__":
    main()
