"""The web server, and the addresses under which it is reached."""

import errno
import gc
import socket
import sys
from ipaddress import ip_address
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import reverse

from conversion.diagnosis.checks import checks_for
from conversion.errors import InputError
from conversion.learning.installation import local_encoder
from conversion.limits import MAX_UPLOAD_BYTES
from conversion.schemes.rulefiles import BUILT_IN, load_rules
from treebrowser.assets import ASSETS
from treebrowser.environment import host_in_url

_THREADS = 16  # heavy requests, at work or waiting, take six at most
_SECONDS_BETWEEN_SWITCHES = 0.0005
_MOST_CONNECTIONS = 500  # a browser keeps six open


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
            dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
        )
    except (OSError, OverflowError, TypeError) as error:  # the last two: no such port, or name
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (")[0]
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = "it is in use. Stop the program that has it, or choose another with --port"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None


def create_server(listener: socket.socket, host: str, proxy: str | None) -> Any:
    address = ip_address(listener.getsockname()[0])
    options: dict[str, Any] = {}
    if settings.PUBLIC_URL.startswith("https:"):
        options["url_scheme"] = "https"  # unless the proxy says otherwise
        proxy = proxy or ("::1" if address.version == 6 else "127.0.0.1")
    if proxy:
        # Logins are throttled by address, so only the proxy may say whose request this is.
        options["trusted_proxy"] = proxy
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    if not settings.PUBLIC_URL:
        # On all interfaces, we cannot know by which of the machine's names people will come.
        settings.ALLOWED_HOSTS.append("*" if address.is_unspecified else host_in_url(host))
    application = get_wsgi_application()
    _warm_up()
    # After each query, a thread waits this long for any other that is busy computing.
    sys.setswitchinterval(_SECONDS_BETWEEN_SWITCHES)
    gc.freeze()  # or each full collection walks all that code, and stalls an edit
    return waitress.create_server(
        application,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_MOST_CONNECTIONS,
        asyncore_use_poll=True,  # select() cannot watch that many
        max_request_body_size=MAX_UPLOAD_BYTES,
        **options,
    )


def _warm_up() -> None:
    """Imports the views, and compiles the templates and checks, so that no request has to."""
    reverse("home")
    folder = ASSETS / "templates"
    for path in folder.rglob("*.html"):
        get_template(path.relative_to(folder).as_posix())
    for name in BUILT_IN:
        checks_for(load_rules(name))
    local_encoder()  # imports its library


def local_url(listener: socket.socket, host: str) -> str:
    address, port = listener.getsockname()[:2]
    if ip_address(address).is_unspecified:
        host = "127.0.0.1" if listener.family == socket.AF_INET else "::1"
    return f"http://{host_in_url(host)}:{port}"


def is_exposed(listener: socket.socket) -> bool:
    """Whether passwords would cross a network unencrypted."""
    on_loopback = ip_address(listener.getsockname()[0]).is_loopback
    return not on_loopback and not settings.PUBLIC_URL.startswith("https:")
