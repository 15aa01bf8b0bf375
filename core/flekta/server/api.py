"""The service's paths."""

import json
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, TypeAlias, TypeVar

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from flekta.categorisation.prediction.results import PredictionOptions
from flekta.errors import FlektaError
from flekta.server import answers, schemas
from flekta.server.gate import Gate, limited_body, refusal
from flekta.server.metrics import Metrics
from flekta.server.page import page_response
from flekta.server.settings import ServiceSettings
from flekta.server.store import NotServedError, Store
from flekta.server.work import Job, WorkQueue

Body = TypeVar("Body", bound=BaseModel)
_Endpoint: TypeAlias = Callable[[Request], Awaitable[Response]]

_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Refusal, "description": "The request is refused."},
    503: {"model": schemas.Refusal, "description": "Too many requests are waiting."},
}


class _JsonResponse(Response):
    """For a body that is JSON already."""

    media_type = "application/json"


def create_app(settings: ServiceSettings, store: Store) -> ASGIApp:
    metrics = Metrics()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        stopping = threading.Event()
        threading.Thread(target=store.maintain, args=(metrics, stopping), daemon=True).start()
        yield
        stopping.set()

    app = FastAPI(
        title="flekta",
        version=version("flekta"),
        description="If the service has a token, send it as `Authorization: Bearer TOKEN`.",
        lifespan=lifespan,
        # These two pages would load their scripts from another site.
        docs_url=None,
        redoc_url=None,
    )
    text_paths = _add_text_paths(app, store, metrics)
    _add_status_paths(app, store, metrics)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        """FastAPI only describes the paths for texts. Its layers would add a third to a message."""
        if scope.get("method") == "POST" and scope["path"] in text_paths:
            answer = await _answer(text_paths[scope["path"]], Request(scope, receive))
            await answer(scope, receive, send)
        else:
            await app(scope, receive, send)

    return Gate(route, settings, metrics, {getattr(own, "path", "") for own in app.routes})


def _add_text_paths(app: FastAPI, store: Store, metrics: Metrics) -> dict[str, _Endpoint]:
    queue = WorkQueue()

    @app.post("/classify", **_described(schemas.ClassifyRequest, schemas.ClassifyAnswer))
    async def classify(request: Request) -> Response:
        """Label texts with a model."""
        asked = await _parsed(request, schemas.ClassifyRequest)
        served = store.model(asked.model, asked.lang)
        options = PredictionOptions(asked.min_confidence, asked.top, asked.explain)
        results = await queue.answer(Job(answers.classify, served.current, (options,)), asked.texts)
        metrics.count_documents(served.name, len(asked.texts))
        return _JsonResponse(results)

    @app.post("/analyze", **_described(schemas.TextsRequest, schemas.AnalyzeAnswer))
    async def analyze(request: Request) -> Response:
        """Find each word's lemma, tags and chunk."""
        asked = await _parsed(request, schemas.TextsRequest)
        job = Job(answers.analyze, store.analyser(asked.model, asked.lang))
        return _JsonResponse(await queue.answer(job, asked.texts))

    @app.post("/lemmatise", **_described(schemas.TextsRequest, schemas.LemmatiseAnswer))
    async def lemmatise(request: Request) -> Response:
        """Find only the lemmas, which is quicker."""
        asked = await _parsed(request, schemas.TextsRequest)
        job = Job(answers.lemmatise, store.analyser(asked.model, asked.lang))
        return _JsonResponse(await queue.answer(job, asked.texts))

    return {"/classify": classify, "/analyze": analyze, "/lemmatise": lemmatise}


def _add_status_paths(app: FastAPI, store: Store, metrics: Metrics) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return page_response()

    @app.get("/health", responses={503: {"model": schemas.Health, "description": "Not yet warm."}})
    async def health(response: Response) -> schemas.Health:
        """Passes once the models are loaded and their loops are compiled."""
        if store.is_warm:
            return schemas.Health(status="ready")
        response.status_code = HTTPStatus.SERVICE_UNAVAILABLE
        return schemas.Health(status="warming up")

    @app.get("/models", responses=_REFUSALS)
    async def models() -> schemas.ServiceContents:
        """List the models and the languages that are served."""
        described = [
            schemas.ModelDescription(
                name=name,
                lang=served.language,
                labels=list(served.model.labels),
                multilabel=served.model.multilabel,
            )
            for name, served in store.models.items()
        ]
        return schemas.ServiceContents(models=described, languages=list(store.analysers))

    @app.get("/drift", responses=_REFUSALS)
    def drift() -> dict[str, dict[str, Any]]:
        """By model: the figures of `classify --summary`, for the latest texts."""
        return store.drift()

    @app.get("/metrics", response_class=Response, responses=_REFUSALS)
    def prometheus_metrics() -> Response:
        """Counts and times in Prometheus's text format."""
        for name, summary in store.drift().items():
            metrics.show_drift(name, summary)
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)


def _described(request: type[BaseModel], answer: type[BaseModel]) -> dict[str, Any]:
    """For the OpenAPI description. The paths read their own bodies, to hold them to the limits."""
    content = {"application/json": {"schema": request.model_json_schema()}}
    return {
        "response_model": answer,
        "responses": _REFUSALS,
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


async def _parsed(request: Request, schema: type[Body]) -> Body:
    body = await limited_body(request)
    try:
        # pydantic's own parser would refuse a byte-order mark, and an emoji that was cut in half.
        return schema.model_validate(json.loads(body))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:80]
        fault = f"{place}: {first['msg']}" if place else "The body is not an object"
    except (ValueError, RecursionError) as error:
        fault = f"The body is not valid JSON in UTF-8 ({error})"
    raise FlektaError(f'{fault}. Send JSON like {{"texts": ["..."]}}.')


async def _answer(endpoint: _Endpoint, request: Request) -> Response:
    try:
        return await endpoint(request)
    except HTTPException as error:
        return refusal(error.status_code, error.detail, error.headers)
    except NotServedError as error:
        return refusal(HTTPStatus.NOT_FOUND, str(error))
    except FlektaError as error:
        return refusal(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
