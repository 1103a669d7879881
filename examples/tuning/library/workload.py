"""Times inflection on the names that Python's own library defines.

Each name comes once, so remembering answers gains nothing.
"""

import re
import runpy
import sys
import sysconfig
import time
from pathlib import Path

import inflection

FUNCTIONS = ("camelize", "underscore", "pluralize", "singularize", "titleize", "parameterize")


def names(modules: str) -> list[str]:
    files = Path(sysconfig.get_path("stdlib")).glob(modules)
    source = "\n".join(file.read_text("latin-1") for file in files)
    return sorted(set(re.findall(r"^ *(?:def|class) (\w+)", source, re.MULTILINE)))


def answers(library: dict, words: list[str]) -> list[tuple[str, str, str]]:
    return [(name, word, library[name](word)) for name in FUNCTIONS for word in words]


words = names("[a-m]*.py")
if "--holdout" in sys.argv:
    words = sorted(set(names("[n-z]*.py")) - set(words))

started = time.process_time()
given = answers(vars(inflection), words)
print(f"time: {(time.process_time() - started) * 1000:,.1f} ms for {len(given):,} calls")

if "--compare" in sys.argv:
    published = answers(runpy.run_path("inflection-0.5.1/as_published.py"), words)
    for (name, word, right), (_, _, answer) in zip(published, given, strict=True):
        if answer != right:
            sys.exit(f"{name}({word!r}) gave {answer!r}, not {right!r}")
