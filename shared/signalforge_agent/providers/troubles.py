"""How a call can go wrong, whatever the protocol, and what each way means for the caller."""

import re
from dataclasses import dataclass

from signalforge_agent.failures import (
    DeclinedError,
    ModelError,
    TooLargeError,
    UnavailableError,
    WrongAddressError,
)
from signalforge_shared.config.models import ModelSettings
from signalforge_shared.untrusted import printable

PROTOCOLS = {"anthropic": "Anthropic's Messages API", "openai": "OpenAI's API"}

# The makers give these causes no code in common, and other servers have only their words.
_TOO_LONG = re.compile(
    r"too long|too large|context[ _](?:size|length|window)|exceeds? .*context|^request_", re.I
)
_NO_CREDIT = re.compile(
    r"credit balance|billing|spend.limit|usage limit|insufficient_quota|credit_balance", re.I
)
_LONGEST_COMPLAINT = 200


class Trouble(Exception):
    """The server gave no whole answer."""


class Unreachable(Trouble):
    pass


class TimedOut(Trouble):
    pass


class BrokeOff(Trouble):
    """The answer began, and did not end."""


class Garbled(Trouble):
    """What came back is not of the protocol."""


@dataclass
class Rejected(Trouble):
    status: int
    code: str = ""
    said: str = ""
    retry_after: str = ""


@dataclass(frozen=True)
class Meaning:
    failure: ModelError
    may_pass: bool = False
    """It is worth another try, and the failure stands only if that fails too."""
    wait_seconds: float = 0


def meaning_of(trouble: Trouble, settings: ModelSettings, key: str) -> Meaning:
    if isinstance(trouble, Rejected):
        return _of_rejection(trouble, settings, key)
    if isinstance(trouble, Garbled):
        protocol = PROTOCOLS[settings.provider]
        return Meaning(WrongAddressError(f"its server does not speak {protocol}"), may_pass=True)
    causes: dict[type[Trouble], str] = {
        Unreachable: "its server could not be reached",
        TimedOut: "it did not answer in time",
        BrokeOff: "its answer broke off",
    }
    return Meaning(UnavailableError(causes[type(trouble)]), may_pass=True)


def _of_rejection(rejected: Rejected, settings: ModelSettings, key: str) -> Meaning:
    status = rejected.status
    said = printable(f"{rejected.code} {rejected.said}")
    said = " ".join((said.replace(key, "[key]") if key else said).split())[:_LONGEST_COMPLAINT]
    if status == 401:
        return Meaning(UnavailableError(_about_the_key(settings, key)))
    # A rate limit's message may point at the billing page, so there only the code counts.
    if status == 402 or _NO_CREDIT.search(rejected.code if status == 429 else said):
        return Meaning(
            UnavailableError("its account has no credit, or has reached a spending limit")
        )
    if status in (404, 405, 501):
        cause = "the server has no such model or address; check model, provider and base_url"
        return Meaning(WrongAddressError(cause))
    if status == 413 or _TOO_LONG.search(said):
        return Meaning(TooLargeError("the question was too long for it"))
    if status == 500:
        return Meaning(DeclinedError("its server failed (HTTP 500)"), may_pass=True)
    if status in (408, 409, 429) or status > 500:
        cause = "it is rate-limited" if status == 429 else "its server is overloaded or down"
        after = rejected.retry_after
        wait = float(after) if after.replace(".", "", 1).isdecimal() else 0
        return Meaning(UnavailableError(f"{cause} (HTTP {status})"), True, wait)
    refusal = f"the request was refused (HTTP {status}: {said})"
    return Meaning(DeclinedError(refusal) if status in (400, 422) else UnavailableError(refusal))


def _about_the_key(settings: ModelSettings, key: str) -> str:
    if key:
        return f"the key in {settings.api_key_env} was not accepted"
    if settings.api_key_env:
        return f"its server wants a key, and {settings.api_key_env} is not set"
    return "its server wants a key: name the variable that holds it in api_key_env"
