"""The web page and the HTTP API."""

import socket
from contextlib import suppress

from whichsense.errors import MissingExtraError

try:
    import uvicorn
    from fastapi import FastAPI

    from whichsense.server.app import create_app
except ModuleNotFoundError as error:
    raise MissingExtraError("serve") from error

__all__ = ["create_app", "run"]


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until interrupted. Requests are not logged, since they hold the user's words."""
    # asyncio sets this only on sockets that it made. Without it, each answer waits for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
