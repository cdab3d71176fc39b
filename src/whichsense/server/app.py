"""The routes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Query, Response
from fastapi.responses import FileResponse, PlainTextResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.middleware.trustedhost import TrustedHostMiddleware

from whichsense import __version__
from whichsense.formats import senses_file
from whichsense.inventory import own
from whichsense.server import problems, schemas
from whichsense.server.batching import Batcher
from whichsense.server.service import Service
from whichsense.tagger import Tagger

_STATIC = Path(__file__).with_name("static")
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"


def create_app(
    tagger: Tagger | None = None,
    *,
    max_body: int = 2_000_000,
    threads: int = 2,
    hosts: Sequence[str] = ("*",),
) -> FastAPI:
    """The page and the API, as an ASGI application.

    Args:
        tagger: Answers the requests; one that has options gets a copy with those changed.
        max_body: The longest request body, in bytes.
        threads: How many to use for short requests, for long ones and for explanations, each.
        hosts: The names that clients may reach the server by.
    """
    app = FastAPIOffline(
        title="whichsense",
        summary="Which meaning of a word does this text use?",
        description=f"A request's body may have up to {max_body:,} bytes.",
        version=__version__,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # the default is on another site
    )
    app.include_router(_api(Service(tagger or Tagger()), max_body, threads))
    app.mount("/static", StaticFiles(directory=_STATIC))
    problems.install(app, max_body)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(
            _STATIC / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY}
        )

    return app


def _api(service: Service, max_body: int, threads: int) -> APIRouter:
    refusal = {"model": schemas.Problem, "description": "A bad request, with its cause"}
    api, batcher = APIRouter(prefix="/api", responses={"4XX": refusal}), Batcher(service, threads)

    @api.post("/tag", response_model=list[schemas.Record])
    async def tag(request: schemas.TagRequest) -> Response:
        """A record for every content word of the texts, or for `word` only."""
        texts = request.texts if request.texts is not None else [request.text or ""]
        answer = await batcher.tag(request, texts)
        if isinstance(answer, bytes):
            return Response(answer, media_type="application/json")
        return StreamingResponse(answer, media_type="application/json")

    @api.post("/explain", response_model=schemas.Explanation)
    async def explain(request: schemas.ExplainRequest) -> dict[str, Any]:
        """One occurrence's ranked senses, each with the words that count for it."""
        return await batcher.explain(request)

    @api.get("/senses", response_model=list[schemas.GroupedSense])
    def senses(
        word: Annotated[str, Query(max_length=200, examples=["bank"])], pos: str | None = None
    ) -> list[dict[str, Any]]:
        """The senses of a word in any inflection, with their homonym groups."""
        return service.senses(word, pos)

    @api.get("/sense", response_model=schemas.RelatedSense)
    def sense(id: Annotated[str, Query(max_length=200, examples=["dog.n.01"])]) -> dict[str, Any]:
        """One sense with its relations, by name, sense key, offset or ILI id."""
        return service.sense(id)

    @api.post("/senses-file", response_class=PlainTextResponse)
    def write_senses(request: schemas.SensesFileRequest) -> str:
        """Your own senses, checked and written as a senses file."""
        return senses_file.dumps(own.parse(request.model_dump()["senses"]))

    @api.get("/health")
    async def health() -> schemas.Health:
        """Answers at once, however busy the server is."""
        return schemas.Health(
            version=__version__,
            method=service.default.method,
            methods=service.methods,
            inventory=service.inventory.name,
            max_body=max_body,
        )

    return api
