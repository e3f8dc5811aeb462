"""The `teem` command."""

import sys

from ._native import command_line


def main() -> None:
    sys.exit(command_line(["teem", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
