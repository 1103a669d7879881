"""What there is to send, before a target gives it its form."""

from dataclasses import dataclass
from typing import Any

from signalforge_shared.config.settings import Settings
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.rendering import layout, phrases
from signalforge_shared.rendering.layout import Block, Run


@dataclass(frozen=True)
class Message:
    title: str
    """Ours alone, with no outside text, so it may stand in a header."""
    blocks: list[Block]
    event: dict[str, Any]
    """What a webhook is sent."""


def of_brief(brief: Brief, settings: Settings) -> Message:
    blocks = list(layout.blocks(brief))
    if base_url := settings.reader.public_url:
        link = Run(phrases.of(brief.language)("read_online"), url=layout.page_of(brief, base_url))
        blocks.append(Block("aside", (link,)))
    return Message(
        layout.title(brief),
        blocks,
        {"type": "brief.published", "brief": brief.model_dump(mode="json")},
    )


def of_alarm(kind: str, settings: Settings, subject: str = "", cause: str = "") -> Message:
    say = phrases.of(settings.language)
    title = "SignalForge" if kind == "test" else say("alarm_title")
    text = say(f"alarm_{kind}", subject=subject, cause=cause)
    event = {"edition": "edition.failed", "source": "source.down", "test": "test"}[kind]
    blocks = [Block("title", (Run(title),)), Block("text", (Run(text),))]
    return Message(title, blocks, {"type": event, "subject": subject, "message": text})
