"""What there is to send, before a target gives it its form."""

import datetime
from dataclasses import dataclass
from typing import Any

from signalforge_shared.config import brief as parts
from signalforge_shared.config.notify import Target
from signalforge_shared.config.settings import Settings
from signalforge_shared.domain.briefs import Brief, BriefStory
from signalforge_shared.domain.materials import Read
from signalforge_shared.feedback_links import Signer
from signalforge_shared.rendering import layout, phrases
from signalforge_shared.rendering.layout import Block, Run
from signalforge_shared.rendering.phrases import Phrases


@dataclass(frozen=True)
class Message:
    title: str
    """Ours alone, with no outside text, so it may stand in a header."""
    blocks: list[Block]
    event: dict[str, Any]
    """What a webhook is sent."""
    subject: str = ""
    """For an email, which must keep it from being read as anything but text."""


@dataclass(frozen=True)
class FeedbackLinks:
    reader_url: str
    signer: Signer

    def under(self, subject: str, say: Phrases) -> list[Run]:
        today = datetime.datetime.now(datetime.UTC).date()
        useful, not_useful = (
            Run(say(verdict), url=self.signer.link(self.reader_url, verdict, subject, today))
            for verdict in ("useful", "not_useful")
        )
        return [useful, Run(" · ", "faint"), not_useful]


def part_for(target: Target, brief: Brief) -> Brief | None:
    """Just the sections that the target takes. None if they are empty."""
    if not (wanted := {name.casefold() for name in target.sections}):
        return brief

    def is_wanted(story: BriefStory) -> bool:
        in_a_section = (story.section or parts.OTHER).casefold() in wanted
        return in_a_section or (story.must_know and parts.MUST_KNOW in wanted)

    kept = {
        "stories": tuple(filter(is_wanted, brief.stories)),
        "reads": brief.reads if parts.READS in wanted else (),
        "trends": brief.trends if parts.TRENDS in wanted else (),
    }
    # The lead and the counts speak of the whole brief.
    return (
        brief.model_copy(update=kept | {"lead": (), "summary": ""}) if any(kept.values()) else None
    )


def of_brief(brief: Brief, settings: Settings, links: FeedbackLinks | None = None) -> Message:
    say, title = phrases.of(brief.language), layout.title(brief)
    rate = (lambda subject: links.under(subject, say)) if links else None
    blocks = list(layout.blocks(brief, feedback=rate))
    if base_url := settings.reader.public_url:
        blocks.append(
            Block("aside", (Run(say("read_online"), url=layout.page_of(brief, base_url)),))
        )
    event = "week.published" if brief.since else "brief.published"
    return Message(
        title,
        blocks,
        {"type": event, "brief": brief.model_dump(mode="json")},
        subject=f"{brief.stories[0].title.raw} | {title}" if brief.stories else title,
    )


def of_alert(topic: str, report: Read, settings: Settings) -> Message:
    say = phrases.of(settings.language)
    title = say("alert_title", topic=topic)
    blocks = [
        Block("title", (Run(title),)),
        Block(
            "text", (Run(report.title.raw, url=report.url), Run(f" · {report.publisher}", "faint"))
        ),
        Block("aside", (Run(say("alert_note", topic=topic)),)),
    ]
    event = {"type": "alert.raised", "topic": topic, "report": report.model_dump(mode="json")}
    return Message(title, blocks, event, subject=f"{report.title.raw} | {title}")


def of_alarm(kind: str, settings: Settings, subject: str = "", cause: str = "") -> Message:
    say = phrases.of(settings.language)
    title = "SignalForge" if kind == "test" else say("alarm_title")
    text = say(f"alarm_{kind}", subject=subject, cause=cause)
    event = {"edition": "edition.failed", "source": "source.down", "test": "test"}[kind]
    blocks = [Block("title", (Run(title),)), Block("text", (Run(text),))]
    return Message(title, blocks, {"type": event, "subject": subject, "message": text})
