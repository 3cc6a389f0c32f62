"""The routes."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from tinytalk.chat.clients.request import ClientReply
from tinytalk.models.backend import Thought, Words
from tinytalk.serve import completions
from tinytalk.serve.access import Access, KeyGuard, PlaceGuard
from tinytalk.serve.desk import Desk, News, Ticket
from tinytalk.serve.errors import ApiError, as_api_error
from tinytalk.serve.requests import MODEL, Order, check_model, read_order

LARGEST_BODY = 4_000_000
_QUIET_S = 10


def build(desk: Desk, access: Access) -> Starlette:
    listing = {"id": MODEL, "object": "model", "created": int(time.time()), "owned_by": MODEL}

    async def models(_: Request) -> Response:
        return JSONResponse({"object": "list", "data": [listing]})

    async def model(request: Request) -> Response:
        check_model(request.path_params["name"])
        return JSONResponse(listing)

    async def complete(request: Request) -> Response:
        return _Answering(read_order(await _body(request)), desk)

    origins = Middleware(
        CORSMiddleware, allow_origins=list(access.origins), allow_methods=["GET", "POST"], allow_headers=["*"]
    )
    return Starlette(
        routes=[
            Route("/v1/models", models),
            Route("/v1/models/{name:path}", model),
            Route("/v1/chat/completions", complete, methods=["POST"]),
        ],
        # A browser's preflight carries no key, so it is answered before the key is asked for.
        middleware=[Middleware(PlaceGuard, access), origins, Middleware(KeyGuard, access)],
        exception_handlers={ApiError: _refuse, HTTPException: _refuse},
    )


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        told = "TinyTalk supports GET /v1/models and POST /v1/chat/completions, and nothing else."
        error = ApiError(error.status_code, "unsupported_route", told, headers=error.headers)
    return as_api_error(error).response()


async def _body(request: Request) -> bytes:
    too_large = ApiError(413, "request_too_large", f"The request is over {LARGEST_BODY // 1_000_000} MB. Send less.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise too_large
    except ClientDisconnect:
        raise ApiError(400, "invalid_request", "The request broke off.") from None
    return bytes(body)


class _Answering(Response):
    """Sends nothing until the turn is under way, so that a refusal still has its own status."""

    def __init__(self, order: Order, desk: Desk) -> None:
        super().__init__()
        self._order, self._desk = order, desk
        self._ticket = Ticket(order.request, streamed=order.stream)
        desk.join(self._ticket)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answering, gone = asyncio.create_task(self._answer(scope, send)), asyncio.create_task(_departure(receive))
        try:
            await asyncio.wait((answering, gone), return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._desk.leave(self._ticket)
            gone.cancel()
            answering.cancel()
        with contextlib.suppress(asyncio.CancelledError, OSError):
            await answering

    async def _answer(self, scope: Scope, send: Send) -> None:
        news = await self._ticket.news.get()
        if isinstance(news, ApiError):
            await news.response()(scope, asyncio.Future, send)
        elif isinstance(news, ClientReply) and not self._order.stream:
            await Response(completions.Completion().whole(news), media_type="application/json")(
                scope, asyncio.Future, send
            )
        else:
            unbuffered = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
            await StreamingResponse(
                self._chunks(news), headers=unbuffered, media_type="text/event-stream"
            ).stream_response(send)

    async def _chunks(self, news: News | None) -> AsyncIterator[str]:
        completion, sent = completions.Completion(), 0
        yield completion.delta(role="assistant", content="")
        while not isinstance(news, ClientReply):
            if isinstance(news, ApiError):
                yield completions.event(news.body())
                return
            if isinstance(news, Words):
                sent += len(news.text)
                yield completion.delta(content=news.text)
            elif isinstance(news, Thought):
                yield completion.delta(reasoning_content=news.text)
            elif news is None:
                yield completions.STILL_HERE
            news = await self._next()
        if rest := news.text[sent:]:
            yield completion.delta(content=rest)
        yield completion.last(news) + completion.usage(news.turn) * self._order.usage_in_stream + completions.DONE

    async def _next(self) -> News | None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_QUIET_S):
                return await self._ticket.news.get()
        return None


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
