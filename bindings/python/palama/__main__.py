"""The `palama` command."""

import signal
import sys

from ._palama import command


def main() -> int:
    # Python's own handler would act on Ctrl-C only once the command has returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command(["palama", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
