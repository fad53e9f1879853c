"""The `analogon` command. This module alone works without the `cli` extra."""

import sys

from analogon._extras import MissingExtraError, require


def main() -> None:
    """Runs the command on the process's arguments."""
    try:
        app = require("analogon._cli.app", "cli").app
    except MissingExtraError as error:
        sys.exit(f"Error: {error}")
    app(prog_name="analogon")
