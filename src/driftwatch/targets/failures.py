"""Why a request gave no reply, and whether sending it again may help."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from driftwatch.network import retry_after
from driftwatch.records.calls import Usage

MAX_REPLY_BYTES = 10 * 1024 * 1024
MAX_WAIT_SECONDS = 60.0

_NO_CREDIT = re.compile(
    r"insufficient_quota|credit balance is too low|billing_hard_limit|budget_exceeded"
    r"|specified (workspace )?API usage limits|\"Arrearage\"",
    re.I,
)
# These count only in a model provider's 403 or 429: a bank's service, or a case, may say the same.
_LIMIT_REACHED = re.compile(
    r"insufficient[_ ](balance|credits)|credit_balance_exhausted|billing_not_active"
    r"|exceeded_current_quota|(spend|usage)_limit_(exceeded|reached)|used all available credits",
    re.I,
)
# Google asks for a short wait even where the quota is for a whole day, or is zero.
# DashScope calls it throttling when the free quota has run out.
_NO_QUOTA_TODAY = re.compile(
    r'"quotaId":\s*"\w*PerDay|Quota exceeded for metric: \S+ limit: 0\b|Free allocated quota'
)
# DashScope words its limit for each minute as OpenAI words an empty account.
_THROTTLED = re.compile(
    r"Throttling|#token-limit|Allocated quota exceeded|per[ -]min(ute)?\b|\b[RT]PM\b",
    re.I,
)
_NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(unknown|invalid|no such|not a valid) model\b"
    r"|\bmodel\b:?( \S{1,200})? (does not exist|(is |was )?not found|has been decommissioned)",
    re.I,
)
_BAD_KEY = re.compile(
    r"invalid_api_key|API_KEY_INVALID|(incorrect|invalid) api key|API key (not valid|expired)", re.I
)
_NO_REGION = re.compile(
    r"location is not supported|unsupported_country|not available in your country"
)
# A 403 or 404 that concerns one request says nothing of the next. Gateways answer 403 for
# moderation, Together for a long prompt, and OpenRouter 404 for a parameter or an image.
_ONE_REQUEST = {
    403: re.compile(
        r"moderation|flagged|content[ _](filter|policy)|guardrail|context length|token count", re.I
    ),
    404: re.compile(r"No endpoints found that (can handle|support)|requested parameters", re.I),
}
# A safety filter stopped the prompt or the reply. It comes as a 400, in a 200 or in a stream.
POLICY_CODES = (
    *("content_filter", "content_policy_violation", "data_inspection_failed"),
    *("bio_policy", "cyber_policy", "image_content_policy_violation"),
    "misalignment_policy_violation",
)
_BLOCKED = re.compile(rf'"code":\s*"({"|".join(POLICY_CODES)})"')
_BAD_REQUEST = re.compile(r"invalid_\w+|(\w+_)?image(_\w+)?|data_residency_mismatch")
# The status that an error would have had, if it had not come inside a reply or a stream.
_STATUS_OF_ERROR = {
    "context_length_exceeded": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
}

KEY_REMEDY = "the credentials were refused; check the key or token, and what it may use"
MODEL_REMEDY = "the model or address is unknown; check `model` and `base_url`"
_CREDIT_REMEDY = "the quota or credit is used up; check the account's plan and billing"


@dataclass
class SendError(Exception):
    """Raised by a sender. The text may hold secrets: the caller hides them."""

    message: str
    detail: str = ""  # what the other side said
    retry: bool = False
    fatal: bool = False
    wait: float | None = None  # how long the whole watch should hold off
    status: int | None = None
    usage: Usage = Usage()  # what was spent all the same
    body: str = ""  # the start of an HTTP error's body, whose fields may name a parameter
    blocked: bool = False  # by a safety filter, which makes it an empty reply and no error
    replayed: bool = False


def too_large() -> SendError:
    return SendError("the reply is over the limit of 10 MB")


def refusal(
    status: int, body: str, headers: Mapping[str, str], *, of_model: bool = True
) -> SendError:
    """What an HTTP error means. A service's 404, unlike a model API's, may concern one route."""
    said = body[:8000]
    error = SendError(f"HTTP {status}", _explanation(body), status=status, body=said)
    error.blocked = of_model and bool(_BLOCKED.search(said))
    wait = _asked_wait(said, headers)
    passing = status in (402, 429) and (
        _THROTTLED.search(said) or (wait is not None and wait <= MAX_WAIT_SECONDS)
    )
    if status == 429 and _NO_QUOTA_TODAY.search(said):
        remedy: str | None = _CREDIT_REMEDY
    else:
        remedy = None if passing else _remedy(status, said, of_model)
    if remedy:
        error.message, error.fatal = f"HTTP {status}: {remedy}", True
    elif passing or status in (408, 409, 425, 429, 498, 499) or (status >= 500 and status != 501):
        error.retry = True
        error.wait = None if wait is None else min(wait, MAX_WAIT_SECONDS)
    return error


def _remedy(status: int, said: str, of_model: bool) -> str | None:
    """What to put right, where every further call would fail too."""
    limit_reached = of_model and status in (403, 429) and _LIMIT_REACHED.search(said)
    if status == 402 or limit_reached or _NO_CREDIT.search(said):
        return _CREDIT_REMEDY
    if status in _ONE_REQUEST and _ONE_REQUEST[status].search(said):
        return None
    if of_model and status in (400, 403) and _NO_REGION.search(said):
        return "the provider does not serve this region, or not on this plan"
    if status in (401, 403) or (of_model and status == 400 and _BAD_KEY.search(said)):
        return KEY_REMEDY
    if status == 407:
        return "the proxy refused its credentials; check HTTPS_PROXY and HTTP_PROXY"
    if of_model and (status == 404 or (status in (400, 422) and _NO_MODEL.search(said))):
        return MODEL_REMEDY
    return None


def _asked_wait(said: str, headers: Mapping[str, str]) -> float | None:
    """Google puts the wait in the body, and sends no header."""
    in_body = re.search(r'"retryDelay":\s*"([0-9]{1,9}(?:\.[0-9]+)?)s"', said)
    return float(in_body[1]) if in_body else retry_after(headers)


def error_in(body: Any, *, of_model: bool = True) -> SendError | None:
    """The error that a reply with status 200 carries, as gateways and streams send them."""
    if not isinstance(body, dict) or not (error := body.get("error")):
        return None
    found = refusal(_status_of(error), json.dumps({"error": error}), {}, of_model=of_model)
    if not found.fatal:
        found.message = "the reply is an error"
    return found


def _status_of(error: Any) -> int:
    names = [str(error.get(key)) for key in ("code", "type")] if isinstance(error, dict) else []
    for name in names:
        if re.fullmatch(r"[45][0-9][0-9]", name):
            return int(name)
        if name in _STATUS_OF_ERROR:
            return _STATUS_OF_ERROR[name]
        if _BAD_REQUEST.fullmatch(name):
            return 400
    return 500


def _explanation(body: str) -> str:
    """The sentence in an error body, where it has one of the usual shapes."""
    with suppress(ValueError, RecursionError):
        said = json.loads(body)
        if isinstance(said, list) and said:  # Google wraps some errors in a list
            said = said[0]
        for key in ("error", "message", "detail"):
            if isinstance(said, dict) and said.get(key):
                said = said[key]
        if isinstance(said, str):
            return said
    return body
