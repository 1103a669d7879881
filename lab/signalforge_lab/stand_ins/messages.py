"""A model, played by code that reads a prompt and answers validly, as the Messages API would."""

import itertools
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from signalforge_lab.stand_ins.loopback import Answer, Request
from signalforge_shared.text import quantities, words

_STRING = r'"(?:[^"\\]|\\.)*"'
_ITEM = re.compile(
    rf"^(i\w+) (?:{_STRING}|\S+)(?: \([^)]*\))* ({_STRING})(?: {_STRING})?(?: ([~=]) (.*))?$"
)
_SOURCE = re.compile(rf"^(i\w+) (?:{_STRING}|\S+) \([^)]*\) ({_STRING})", re.MULTILINE)
_FAULTED = re.compile(r"^((?:lead|stories)\[\S+):", re.MULTILINE)
_WEIGHTY_ONE_IN = 3  # new stories, which is when the instructions ask for names


@dataclass(frozen=True)
class Shown:
    """An item, as a page shows it."""

    handle: str
    title: str
    candidates: list[str]
    bound: bool


def reply(
    *calls: tuple[str, Any],
    text: str = "",
    stop: str = "tool_use",
    tokens: tuple[int, int] = (1000, 100),
) -> Answer:
    content: list[dict[str, Any]] = [{"type": "text", "text": text}] if text else []
    content += [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": given}
        for n, (name, given) in enumerate(calls)
    ]
    usage = {"input_tokens": tokens[0], "output_tokens": tokens[1]}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "stand-in"}
    return Answer(
        message | {"content": content, "stop_reason": stop, "stop_sequence": None, "usage": usage}
    )


def error(status: int, message: str = "", code: str | None = None, **headers: str) -> Answer:
    details = {"details": {"error_code": code}} if code else {}
    body = {"type": "error", "error": {"type": "api_error", "message": message, **details}}
    return Answer(body, status, {name.replace("_", "-"): value for name, value in headers.items()})


def prompt_of(request: Request) -> str:
    """This and the next three read a request of either protocol."""
    return str(next(turn for turn in request.json["messages"] if turn["role"] == "user")["content"])


def system_of(request: Request) -> str:
    sent = request.json
    return str(sent["system"][0]["text"] if "system" in sent else sent["messages"][0]["content"])


def tools_of(request: Request) -> list[str]:
    return [tool.get("function", tool)["name"] for tool in request.json["tools"]]


def results_of(request: Request) -> str:
    """What the tools answered to the model's last calls."""
    turns = request.json["messages"]
    if isinstance(turns[-1]["content"], list):
        results = turns[-1]["content"]
    else:
        results = [*itertools.takewhile(lambda turn: turn["role"] == "tool", reversed(turns))][::-1]
    return "\n".join(result.get("content", "") for result in results)


def is_curator(request: Request) -> bool:
    return "record_page" in tools_of(request)


def is_checker(request: Request) -> bool:
    return "refuse_sentences" in tools_of(request)


def page_of(request: Request) -> list[Shown]:
    lines = prompt_of(request).partition("\n<items>\n")[2].split("\n")
    found = filter(None, map(_ITEM.match, lines))
    return [Shown(m[1], json.loads(m[2]), (m[4] or "").split(), m[3] == "=") for m in found]


def by_wording(request: Request) -> list[dict[str, Any]]:
    """Joins an item to whichever story or earlier item on the page has most of its headline."""
    known = {
        line.split()[0]: words.terms(line)
        for line in prompt_of(request).split("\n")
        if line.startswith("s")
    }
    opened: dict[str, frozenset[str]] = {}
    decisions = []
    for item in page_of(request):
        terms = words.terms(item.title)
        near = {name: words.share(terms, known[name]) for name in item.candidates}
        near |= {name: words.share(terms, its) for name, its in opened.items()}
        best = max(near, key=near.__getitem__, default=None)
        joined = item.candidates[0] if item.bound else best if best and near[best] >= 0.5 else None
        opened |= {} if joined else {item.handle: terms}
        decisions.append(decision(item, joined, changed=bool(joined and near.get(joined, 1) < 0.7)))
    return decisions


def decision(item: Shown, story: str | None, *, changed: bool = False) -> dict[str, Any]:
    """With all that the instructions ask for, at the length that they ask for."""
    subject = " ".join(item.title.split()[:3])[:30]
    if not story:
        opened = {"item": item.handle, "story": "new", "reason": f"Separate event: {subject}"}
        if zlib.crc32(item.title.encode()) % _WEIGHTY_ONE_IN:
            return opened | {"importance": 0.4}
        return opened | {"importance": 0.5, "names": re.findall(r"[A-Z]\w+", item.title)[:3]}
    joined = {"item": item.handle, "story": story, "reason": f"Same event: {subject}"}
    return joined | (
        {"change": "UPDATE", "what_is_new": item.title[:120], "importance": 0.5} if changed else {}
    )


def brief_for(request: Request) -> dict[str, Any]:
    """Each story under its first source's headline, with its numbers left out."""
    stories: list[dict[str, Any]] = []
    for block in re.findall(r"<story>\n(.*?)\n</story>", prompt_of(request), re.DOTALL)[:15]:
        source = _SOURCE.search(block)
        assert source
        text = json.loads(source[2])[:400]
        text = (
            text[: min((each.start for each in quantities.find(text)), default=None)].strip()
            or "It was reported"
        )
        sentence = {"text": re.split(r"(?<=[.!?])\s|https?:|www\.|/", text)[0], "source": source[1]}
        stories.append(
            {
                "story": block.partition(":")[0],
                "must_know": "proposed as must-know" in block.partition("\n")[0],
                "headline": sentence,
                "claims": [
                    {
                        "kind": "happened",
                        "text": f"{opening}: {sentence['text']}",
                        "source": source[1],
                        "quote": json.loads(source[2]),
                    }
                    for opening in ("In short", "That is")
                ],
                "why_it_matters": "It shows where the field is heading, and others will have to answer it.",
            }
        )
    return {"stories": stories, "lead": [stories[0]["headline"] | {"story": stories[0]["story"]}]}


def competent(
    request: Request, decide: Callable[[Request], list[dict[str, Any]]] = by_wording
) -> Answer:
    if is_curator(request):
        return reply(("record_page", {"decisions": decide(request)}))
    if is_checker(request):
        return reply(("refuse_sentences", {"refused": []}))
    if faulted := _FAULTED.findall(results_of(request)):
        changes = [{"at": path, "text": ""} for path in faulted]
        return reply(("revise_brief", {"changes": changes}))
    return reply(("submit_brief", brief_for(request)))
