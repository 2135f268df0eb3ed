"""The `rolecall` command. Only here do errors become messages and exit statuses."""

import sys
import warnings

_INTERRUPTED = 130  # As a shell reports SIGINT.


def main() -> None:
    try:
        from rolecall.cli.app import app
        from rolecall.cli.console import say
        from rolecall.errors import RolecallError

        warnings.showwarning = lambda message, *_, **__: say(f"rolecall: warning: {message}")
        try:
            app(prog_name="rolecall")
        except RolecallError as error:
            say(f"rolecall: {error}")
            sys.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            say(f"rolecall: {place}{error.strerror or error}")
            sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
