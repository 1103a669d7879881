"""Code search in Python's own library: a docstring's first line must find its function."""

import ast
import functools
import json
import os
import re
import statistics
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import snowballstemmer
import yaml
from rank_bm25 import BM25Okapi

TUNING = ("ftplib", "imaplib", "inspect", "ipaddress", "mailbox", "pathlib", "shutil", "tarfile")
HOLDOUT = ("calendar", "codecs", "configparser", "difflib", "pydoc", "smtplib", "threading")

settings = yaml.safe_load(Path("ranker.yaml").read_text())
stem = functools.cache(snowballstemmer.stemmer("english").stemWord)


def functions(module: str) -> Iterator[tuple[str, str, str]]:
    """The name, the query, and the code without its docstring."""
    source = Path(sysconfig.get_path("stdlib"), f"{module}.py").read_text("utf-8")
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and (doc := ast.get_docstring(node)):
            head = lines[node.lineno - 1 : node.body[0].lineno - 1]
            body = lines[node.body[0].end_lineno : node.end_lineno]
            yield node.name, doc.partition("\n")[0], "\n".join(head + body)


def words(text: str) -> list[str]:
    pattern = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+" if settings["words"]["split_names"] else r"\w+"
    found = [word.lower() for word in re.findall(pattern, text)]
    return list(map(stem, found)) if settings["words"]["stem"] else found


modules = HOLDOUT if "--holdout" in sys.argv else TUNING
known = [each for module in modules for each in functions(module)]
repeats = settings["words"]["name_repeats"]
ranker = BM25Okapi(
    [words(code) + words(name) * repeats for name, _, code in known], **settings["bm25"]
)

cases = {}
for place, (name, query, _) in enumerate(known):
    scores = ranker.get_scores(words(query))
    cases[f"{name}#{place}"] = 1 / int((scores >= scores[place]).sum())

if file := os.environ.get("SIGNALFORGE_TUNE_CASES"):
    Path(file).write_text("".join(f"{name} {value}\n" for name, value in cases.items()))
print(json.dumps({"queries": len(cases), "mrr": statistics.fmean(cases.values())}))
