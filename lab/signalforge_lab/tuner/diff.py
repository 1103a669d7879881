"""The difference between two versions of the artifacts, in the form that `git apply` takes."""

import difflib
import io

from signalforge_lab.tuner.project import Files


def changed_paths(old: Files, new: Files) -> list[str]:
    return sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))


def unified_diff(old: Files, new: Files) -> str:
    return "".join(_diff(path, old.get(path), new.get(path)) for path in changed_paths(old, new))


def as_text(content: bytes) -> str | None:
    try:
        return None if b"\0" in content else content.decode()
    except UnicodeDecodeError:
        return None


def _diff(path: str, old: bytes | None, new: bytes | None) -> str:
    before, after = as_text(old or b""), as_text(new or b"")
    if before is None or after is None:
        return f"Binary file {path} differs\n"
    lines = difflib.unified_diff(
        _lines(before),
        _lines(after),
        "/dev/null" if old is None else f"a/{path}",
        "/dev/null" if new is None else f"b/{path}",
    )
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _lines(text: str) -> list[str]:
    # `splitlines` would also split at form feeds and other characters that git does not.
    return io.StringIO(text, newline="\n").readlines()
