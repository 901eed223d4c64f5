from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from treebrowser.accounts.invitations import first_admin_path
from treebrowser.corpora.management.base import DatabaseCommand
from treebrowser.corpora.schema import ensure_database, setting_up
from treebrowser.jobs.worker import Worker
from treebrowser.operations.demo import load_demo_if_new
from treebrowser.operations.server import create_server, is_exposed, listen, local_url


class Command(DatabaseCommand):
    help = "Set up whatever is missing, and serve the web app."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0: any free one")
        parser.add_argument(
            "--proxy", metavar="ADDRESS", help="of the HTTPS proxy, if that is on another machine"
        )

    def prepare(self) -> None:
        """The port comes first: an older server that has it must not have its database upgraded."""

    def run(self, **options: Any) -> None:
        host = options["host"].strip("[]") or "127.0.0.1"
        with listen(host, options["port"]) as listener:
            ensure_database(self.progress)
            with setting_up():
                load_demo_if_new()
                first_admin = first_admin_path()
            server = create_server(listener, host, options["proxy"])
            if is_exposed(listener):
                self.progress.note(
                    "Other machines can connect, and their passwords travel unencrypted. "
                    "For a group, serve behind HTTPS and set TREEBROWSER_URL."
                )
            with Worker():
                _announce(local_url(listener, host), first_admin)
                server.run()  # until Ctrl-C or SIGTERM; it finishes the requests under way


def _announce(url: str, first_admin: str | None) -> None:
    public = f"{settings.PUBLIC_URL}/ " if settings.PUBLIC_URL else ""
    lines = [f"Serving {public}at {url}/ with the data in {settings.HOME}"]
    if first_admin:
        lines.append(f"Create the first admin at {settings.PUBLIC_URL or url}{first_admin}")
    print(*lines, sep="\n", flush=True)
