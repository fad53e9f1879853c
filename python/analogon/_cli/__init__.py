"""The `analogon` command. This module alone works without the `cli` extra."""

import gc
import sys

from analogon._extras import MissingExtraError, require


def main() -> None:
    """Runs the command on the process's arguments."""
    gc.disable()  # Imports make no garbage, and looking for it would take a fifth of their time.
    try:
        app = require("analogon._cli.app", "cli").app
    except MissingExtraError as error:
        sys.exit(f"Error: {error}")
    gc.freeze()
    gc.enable()
    app(prog_name="analogon")
