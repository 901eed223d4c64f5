"""`treebrowser X` and `python manage.py X`."""

import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from conversion.errors import InputError
from treebrowser import __version__

# These run without Django's settings and apps: they start faster, and cannot touch the data folder.
FILE_COMMANDS = [
    "audit", "baseline", "convert", "draw", "fields", "normalize", "profile", "score", "search",
    "trees",
]  # fmt: skip
# Django's own commands that use the tables. Like ours, they create or upgrade the database first.
_NEED_TABLES = {"changepassword", "createsuperuser", "dumpdata", "loaddata", "migrate", "shell"}


def main() -> None:
    # Our matrices are small: more BLAS threads only spin, and double the CPU time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "treebrowser.settings")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it clears up, as on Ctrl-C
    try:
        _run(Path(sys.argv[0]).name, sys.argv[1:])
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def _run(program: str, arguments: list[str]) -> None:
    match arguments:
        case [] | ["help" | "--help" | "-h"]:
            print(_overview(program))
        case ["help" | "--help" | "-h", name, *_]:
            _run(program, [name, "--help"])
        case ["version" | "--version", *_]:
            print(f"treebrowser {__version__}")
        case [name, *_] if name in FILE_COMMANDS:
            del os.environ["DJANGO_SETTINGS_MODULE"]  # or Django loads them as the command ends
            module = import_module(f"conversion.management.commands.{name}")
            module.Command().run_from_argv([program, *arguments])
        case _:
            _run_with_settings(program, arguments)


def _run_with_settings(program: str, arguments: list[str]) -> None:
    from difflib import get_close_matches

    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()
    name = arguments[0]
    if name not in get_commands():
        guess = "".join(f" Did you mean {c!r}?" for c in get_close_matches(name, get_commands(), 1))
        raise InputError(f"there is no command {name!r}.{guess} `{program} --help` lists them.")
    if name == "runserver":
        raise InputError(f"use `{program} serve`, which also runs the jobs, such as imports.")
    if name in _NEED_TABLES and not {"--help", "-h", "--check", "--plan"} & set(arguments):
        from conversion.management.terminal import TerminalProgress
        from treebrowser.corpora.schema import ensure_database

        ensure_database(TerminalProgress())
    execute_from_command_line([program, *arguments])


def _overview(program: str) -> str:
    import tempfile
    import textwrap

    import django
    from django.core.management import get_commands, load_command_class

    # Help leaves no trace, and is there even when the settings are wrong.
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TREEBROWSER_HOME=home, TREEBROWSER_URL="", DATABASE_URL="")
        django.setup()
    on_database, on_files = ["On the database:"], ["On files:"]
    for name, app in sorted(get_commands().items()):
        if app.startswith(("conversion", "treebrowser")):
            summary = load_command_class(app, name).help
            entry = textwrap.fill(f"  {name:<11}{summary}", 100, subsequent_indent=" " * 13)
            (on_files if name in FILE_COMMANDS else on_database).append(entry)
    usage = [f"usage: {program} COMMAND [OPTIONS]"]
    more = [
        f"`{program} COMMAND --help` shows a command's options.",
        "Django's commands work too, such as createsuperuser, changepassword and check.",
    ]
    return "\n\n".join("\n".join(part) for part in (usage, on_database, on_files, more))
