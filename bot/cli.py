"""The `duelkeeper` command."""

import argparse
import sys

from bot.shell.script import play_files


def main() -> None:
    parser = argparse.ArgumentParser(prog="duelkeeper")
    script = parser.add_subparsers(required=True).add_parser("script", help="play duel scripts")
    script.add_argument("files", nargs="+", metavar="FILE")
    script.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    sys.exit(play_files(arguments.files, arguments.json))


if __name__ == "__main__":
    main()
