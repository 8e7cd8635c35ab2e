"""Starting the server, on loopback only."""

import getpass
import logging
import secrets
import threading
from collections.abc import Callable
from importlib import import_module

from ucxn.errors import UcxnError, needing_extra
from ucxn.layer.sheets import add_decisions
from ucxn.web.review import Review
from ucxn.web.workbench import Workbench

HOST = "127.0.0.1"
THREADS = 6


def serve(workbench: Workbench, reviewer: str | None, seed: int, port: int, announce: Callable[[str], object]) -> None:
    """Runs until it is interrupted. `announce` gets the address."""
    with needing_extra("web"):
        from waitress.server import create_server

        from ucxn.web.app import create_app

    token = secrets.token_urlsafe(24)
    app = create_app(workbench, Review(workbench, " ".join((reviewer or getpass.getuser()).split()), seed), token)
    if workbench.decisions:
        add_decisions(workbench.decisions, [])  # a file that cannot take a verdict should fail before the first
    try:
        # Reading ahead is how a search learns that its page has moved on.
        server = create_server(app, host=HOST, port=port, threads=THREADS, channel_request_lookahead=1)
    except OSError as error:
        raise UcxnError(f"port {port} cannot be used: {error.strerror}. Without --port, a free one is taken.") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    threading.Thread(target=import_module, args=["scipy.stats"], daemon=True).start()  # or the first verdict waits
    announce(f"http://{HOST}:{server.effective_port}/?token={token}")  # type: ignore[union-attr]
    server.run()
