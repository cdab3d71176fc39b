"""Refusals. Each is a 4xx whose JSON body gives the cause as `detail`."""

import json

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whichsense.errors import NotFoundError, WhichsenseError

_MOST_CAUSES = 5


def install(app: FastAPI, max_body: int) -> None:
    app.exception_handler(WhichsenseError)(_refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.add_middleware(_BodyLimit, limit=max_body)


def _problem(status: int, detail: str) -> Response:
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


async def _refused(request: Request, error: WhichsenseError) -> Response:
    return _problem(404 if isinstance(error, NotFoundError) else 422, str(error))


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    if request.method == "POST" and "json" not in request.headers.get("content-type", "").lower():
        return _problem(415, "Send JSON, with the header Content-Type: application/json.")
    causes = []
    for fault in error.errors()[:_MOST_CAUSES]:
        if fault["type"] == "json_invalid":
            where = fault["loc"][-1]
            return _problem(400, f"The body is not JSON: {fault['ctx']['error']}, at {where}.")
        field = ".".join(map(str, fault["loc"][1:])) or "body"
        causes.append(f"{field:.200}: {fault['msg'].removeprefix('Value error, ')}.")
    return _problem(422, " ".join(causes))


class _BodyLimit:
    """Stops reading a body as soon as it is declared, or found, to be too long."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app, self._limit = app, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        read = 0

        async def limited() -> Message:
            nonlocal read
            self._check(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            read += len(message.get("body", b""))
            self._check(read)
            return message

        await self._app(scope, limited if scope["type"] == "http" else receive, send)

    def _check(self, size: int) -> None:
        if size > self._limit:
            raise HTTPException(
                413,
                f"The body is over the limit of {self._limit:,} bytes. "
                "Send less at a time, or start the server with a higher --max-body.",
            )
