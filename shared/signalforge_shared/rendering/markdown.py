"""A brief as Markdown, in which outside text can make no link, image, tag or heading."""

import re
from urllib.parse import quote

from signalforge_shared.domain.briefs import Brief
from signalforge_shared.rendering import layout
from signalforge_shared.rendering.layout import Block, Run
from signalforge_shared.untrusted import printable

_OPENINGS = {
    "title": "# ",
    "section": "## ",
    "headline": "### ",
    "bullet": "- ",
    "subbullet": "  - ",
    "warning": "> ",
}
_MARKUP = re.compile(r"[\\`*_\[\]~|]|#(?=#*(?: |$))")
_BLOCK_MARKER = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def render(brief: Brief, *, quotes: bool = False) -> str:
    page = ""
    listing = False
    for block in layout.blocks(brief, quotes=quotes):
        in_list = block.kind in ("bullet", "subbullet")
        page += ("" if not page or (listing and in_list) else "\n") + _line(block) + "\n"
        listing = in_list
    return page


def escape(text: str) -> str:
    """The text on one line, with nothing that Markdown or HTML would obey."""
    text = _MARKUP.sub(r"\\\g<0>", re.sub(r"\s+", " ", printable(text)))
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    return layout.unlinked(text)


def _line(block: Block) -> str:
    text = _BLOCK_MARKER.sub(r"\1\\", "".join(map(_run, block.runs)).strip())
    return f"*{text}*" if block.kind == "aside" else _OPENINGS.get(block.kind, "") + text


def _run(run: Run) -> str:
    text = escape(run.text)
    if run.url:
        return f"[{text}]({quote(printable(run.url), safe=':/?#@!$&+,;=%')})"
    return f"**{text.strip()}**" if run.style == "label" else text
