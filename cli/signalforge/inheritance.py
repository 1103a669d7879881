"""Which of a command's variables reach each service, apart from its keys."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from signalforge_shared.events import ServiceName

_EVERY_SERVICE = (
    "PATH",
    "HOME",
    "LANG",
    "LC_*",
    "TZ",
    "TMPDIR",
    "PYTHON*",
    "SIGNALFORGE_LOG_LEVEL",
)
_OUTWARD = (
    "*_PROXY",
    "*_proxy",
    "SSL_CERT_*",
    "*_CA_BUNDLE",
    "XDG_CACHE_HOME",
    "SIGNALFORGE_CACHE",
)
# A service inherits these variables and the keys that are its own, and nothing else.
_INHERITED: dict[ServiceName, tuple[str, ...]] = {
    "collector": _EVERY_SERVICE + _OUTWARD,
    "curator": (*_EVERY_SERVICE, *_OUTWARD, "HF_*", "OMP_NUM_THREADS"),
    "editor": _EVERY_SERVICE + _OUTWARD,
    "validator": _EVERY_SERVICE,
    "reader": _EVERY_SERVICE,
    "notifier": _EVERY_SERVICE + _OUTWARD,
    "owner": _EVERY_SERVICE,
}


def of(service: ServiceName, environment: Mapping[str, str]) -> dict[str, str]:
    return _matching(_INHERITED[service], environment)


def of_all(environment: Mapping[str, str]) -> dict[str, str]:
    return _matching(_EVERY_SERVICE, environment)


def _matching(patterns: Sequence[str], environment: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in environment.items()
        if any(fnmatchcase(name, pattern) for pattern in patterns)
    }
