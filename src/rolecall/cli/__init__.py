"""The `rolecall` command. Only here do errors become messages and exit statuses."""

import io
import sys
import warnings

_INTERRUPTED = 130  # As a shell reports SIGINT.


def _write_utf8() -> None:
    """Redirected output would have the locale's encoding, which on Windows lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main() -> None:
    try:
        from rolecall.cli.app import app
        from rolecall.cli.console import say
        from rolecall.errors import RolecallError

        _write_utf8()
        warnings.showwarning = lambda message, *_, **__: say(f"rolecall: warning: {message}")
        try:
            # On Windows, Click would expand "*", "~" and "%NAME%" in any argument, --text too.
            app(prog_name="rolecall", windows_expand_args=False)
        except RolecallError as error:
            say(f"rolecall: {error}")
            sys.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            say(f"rolecall: {place}{error.strerror or error}")
            sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
