"""Running the page under uvicorn."""

import ipaddress
import socket

import uvicorn
from fastapi import FastAPI

from cpmind.errors import InputError

_MAX_CONNECTIONS = 256
_SHUTDOWN_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    """Bind first, so that a taken port is a clear error, and port 0 can be told to the user."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host:  # which a socket would read as every interface
        raise InputError("the host is empty: give an address such as 127.0.0.1")
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host} port {port}: {cause}") from error
    # asyncio does not set this on such a socket, and each answer would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def server_for(app: FastAPI) -> uvicorn.Server:
    """Call its `run([listener])`."""
    settings = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        proxy_headers=False,  # or any local client could pick its own rate bucket
        server_header=False,
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(settings)
