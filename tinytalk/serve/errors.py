"""Errors, in the shape that OpenAI's clients read."""

import logging
from collections.abc import Mapping
from typing import Any

from starlette.responses import JSONResponse

from tinytalk.chat.clients.tools import NoToolsError
from tinytalk.errors import TinyTalkError
from tinytalk.models.backend import ModelError, well_formed
from tinytalk.prompt.fitting import TooLargeError

_KINDS = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class ApiError(Exception):
    def __init__(
        self, status: int, code: str, message: str, param: str | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(well_formed(message))
        self.status, self.code, self.param, self.headers = status, code, param and well_formed(param), headers

    def body(self) -> dict[str, Any]:
        kind = _KINDS.get(self.status, "invalid_request_error" if self.status < 500 else "server_error")
        return {"error": {"message": str(self), "type": kind, "param": self.param, "code": self.code}}

    def response(self) -> JSONResponse:
        return JSONResponse(self.body(), self.status, self.headers)


def as_api_error(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, TooLargeError):
        return ApiError(400, "context_length_exceeded", str(error), "messages")
    if isinstance(error, NoToolsError):
        return ApiError(400, "unsupported_parameter", str(error), "tool_choice")
    if isinstance(error, ModelError):
        return ApiError(503, "model_unavailable", str(error))
    if isinstance(error, TinyTalkError):
        return ApiError(500, "turn_failed", str(error))
    logging.getLogger(__name__).error("A turn failed.", exc_info=error)
    return ApiError(500, "internal_error", "TinyTalk failed on this request. Its terminal shows why.")
