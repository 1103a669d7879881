"""A brief as HTML, for feed readers and email. Mail clients keep only inline styles."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from signalforge_shared.rendering import layout
from signalforge_shared.rendering.layout import Block, Run

_SANS = "font-family:-apple-system,'Segoe UI',Helvetica,Arial,sans-serif;"
_ELEMENTS = {
    "title": ("h1", "font-size:24px;line-height:1.25;margin:0 0 16px"),
    "section": (
        "h2",
        f"{_SANS}font-size:13px;letter-spacing:.08em;text-transform:uppercase;color:#9a3412;"
        "border-top:2px solid #1c1917;padding-top:10px;margin:36px 0 0",
    ),
    "headline": ("h3", "font-size:20px;line-height:1.3;margin:26px 0 4px"),
    "text": ("p", "margin:0 0 10px"),
    "aside": ("p", f"{_SANS}font-size:13px;color:#6b635b;margin:6px 0 10px"),
    "warning": ("p", f"{_SANS}font-size:14px;background:#fef3c7;padding:10px 12px;margin:10px 0"),
    "bullet": ("p", f"{_SANS}font-size:14px;color:#44403c;margin:4px 0"),
    "subbullet": ("li", "font-size:15px;margin:3px 0"),
}


def render(page: Iterable[Block], *, styled: bool = False) -> str:
    parts = []
    for listed, blocks in groupby(page, key=lambda block: block.kind == "subbullet"):
        elements = "\n".join(_element(block, styled) for block in blocks)
        style = ' style="margin:4px 0 8px;padding-left:22px"' * styled
        parts.append(f"<ul{style}>{elements}</ul>" if listed else elements)
    return "\n".join(parts)


def _element(block: Block, styled: bool) -> str:
    tag, style = _ELEMENTS[block.kind]
    attribute = f' style="{style}"' * styled
    return f"<{tag}{attribute}>{''.join(_run(run, styled) for run in block.runs)}</{tag}>"


def _run(run: Run, styled: bool) -> str:
    if run.url:
        style = ' style="color:#9a3412"' * styled
        return (
            f'<a href="{escape(run.url)}" rel="noopener noreferrer"{style}>{escape(run.text)}</a>'
        )
    text = escape(layout.unlinked(run.text))
    return f"<b>{text}</b>" if run.style == "label" else text
