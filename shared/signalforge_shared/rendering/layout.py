"""What a brief shows as a page of text, for Markdown and the terminal to set in their own ways.

The strings here are raw outside text. Whoever sets them escapes them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from signalforge_shared.domain.briefs import Brief, BriefStory, Citation, Claim
from signalforge_shared.domain.materials import Read
from signalforge_shared.domain.trends import Trend
from signalforge_shared.rendering import phrases
from signalforge_shared.rendering.phrases import Phrases
from signalforge_shared.text.words import is_chinese

_LISTED_PUBLISHERS = 6
_TREND_EXAMPLES = 3
_STOPPED = re.compile(r"[.!?。！？…][\"'”’」』)）]*$")
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?<=:)(?=//)|(?<=\bwww)(?=\.)|(?<=\w)(?=@\w)", re.IGNORECASE)

Kind = Literal["title", "section", "headline", "text", "aside", "bullet", "subbullet", "warning"]


@dataclass(frozen=True)
class Run:
    text: str
    style: Literal["plain", "label", "faint"] = "plain"
    url: str = ""


@dataclass(frozen=True)
class Block:
    kind: Kind
    runs: tuple[Run, ...]


class _Notes:
    """The quotes behind sentences, numbered through the page, if they are wanted."""

    def __init__(self, say: Phrases, wanted: bool) -> None:
        self._say, self._wanted = say, wanted
        self._listed = 0
        self._waiting: list[Citation] = []

    def marks(self, claim: Claim) -> str:
        if not self._wanted:
            return ""
        self._waiting += [each for each in claim.citations if each not in self._waiting]
        numbers = (self._listed + self._waiting.index(each) + 1 for each in claim.citations)
        return f" [{', '.join(map(str, numbers))}]"

    def sentence(self, claim: Claim) -> str:
        return _sentence(claim) + self.marks(claim)

    def listed(self) -> Iterator[Block]:
        """Those marked since the last list."""
        if self._waiting:
            yield _block("bullet", Run(self._say("quotes"), "label"))
        for number, cited in enumerate(self._waiting, self._listed + 1):
            quoted = self._say("quoted", quote=" ".join(cited.quote.raw.split()))
            yield _block(
                "subbullet", Run(f"[{number}] {quoted}"), _link(cited.publisher, cited.url)
            )
        self._listed, self._waiting = self._listed + len(self._waiting), []


def blocks(
    brief: Brief, *, quotes: bool = False, feedback: Callable[[str], list[Run]] | None = None
) -> Iterator[Block]:
    """`feedback` gives the links that rate a story or an item, from its id."""
    say = phrases.of(brief.language)
    notes = _Notes(say, wanted=quotes)
    yield _block("title", Run(title(brief)))
    if brief.lead and [claim.text for claim in brief.lead] != [s.title for s in brief.stories]:
        yield _block("text", Run(say("space").join(map(notes.sentence, brief.lead))))
        yield from notes.listed()
    if brief.summary:
        yield _block("aside", Run(brief.summary))
    for degradation in brief.degraded:
        yield _block("warning", *_labelled(say("degraded"), Run(degradation.message), say=say))

    for heading, stories in _sections(brief, say):
        if stories:
            yield _block("section", Run(heading))
        for story in stories:
            yield from _story(story, say, notes)
            if feedback:
                yield _block("aside", *feedback(story.story_id))
    if brief.reads:
        yield _block("section", Run(say("reads")))
    for read in brief.reads:
        after = [Run(" · ", "faint"), *feedback(read.item_id)] if feedback else []
        yield _block("bullet", *_read(read, say), *after)
    if brief.trends:
        yield _block("section", Run(say("trends")))
    for trend in brief.trends:
        yield from _trend(trend, say)

    judges = say("judges", curator=brief.curator, editor=brief.editor)
    yield _block("aside", Run(say("space").join(filter(None, (judges, brief.note)))))


def unlinked(text: str) -> str:
    """Many viewers link a bare address even when it is escaped. A word joiner stops them unseen."""
    return _BARE_ADDRESS.sub("\u2060", text)


def _sections(brief: Brief, say: Phrases) -> Iterator[tuple[str, list[BriefStory]]]:
    """A must-know story stands at the top, whatever its section."""
    yield say("must_know"), [story for story in brief.stories if story.must_know]
    for name in (*brief.sections, None):
        own = [story for story in brief.stories if story.section == name and not story.must_know]
        yield name or say("also"), own


def _read(read: Read, say: Phrases) -> Iterator[Run]:
    yield _link(read.title.raw, read.url)
    yield Run(f" · {read.publisher}", "faint")
    if read.discussions:
        yield from (Run(" · ", "faint"), _link(say("discussion"), read.discussions[0]))


def _story(story: BriefStory, say: Phrases, notes: _Notes) -> Iterator[Block]:
    yield _block("headline", Run(story.title.raw + notes.marks(story.headline)))
    standing = [say(story.change_type), say("publishers", count=max(story.publishers, 1))]
    if story.headline.text != story.title:  # a rumour
        standing.append(say("reported_by", publisher=story.headline.publisher))
    yield _block("aside", Run(" · ".join(standing)))
    if happened := [notes.sentence(claim) for claim in story.claims if claim.kind == "happened"]:
        yield _block("text", Run(say("space").join(happened)))
    changed = [claim for claim in story.claims if claim.kind == "changed"]
    if changed and changed[-1].text == story.title:  # as in briefs stored by schema 9
        changed.pop()
    if changed:
        yield _block(
            "bullet", Run(say("what_changed" if story.last_reported else "also_happened"), "label")
        )
        yield from (_block("subbullet", Run(notes.sentence(claim))) for claim in changed)
    if before := story.last_reported:
        yield _bullet(say.date("before", before.date), Run(before.title.raw), say=say)
    if story.analysis_kind == "analysis":
        yield _bullet(say("analysis"), Run(story.analysis.raw), say=say)
    if story.watch:
        yield _bullet(say("watch"), Run(story.watch.raw), say=say)
    if story.why_here:
        yield _bullet(say("why_here"), Run(story.why_here.raw), say=say)
    yield _bullet(say("sources"), *_sources(story, say), say=say)
    yield from notes.listed()


def _sources(story: BriefStory, say: Phrases) -> list[Run]:
    """One link a publisher, and one more for each further article of its that is cited."""
    cited = {each.item_id for claim in (story.headline, *story.claims) for each in claim.citations}
    links: dict[str, list[Run]] = {}
    for source in story.sources:
        if source.publisher not in links:
            links[source.publisher] = [_link(source.publisher, source.url)]
        elif source.item_id in cited:
            own = links[source.publisher]
            own += [Run(" "), _link(f"({len(own) // 2 + 2})", source.url)]
    listed = list(links.values())[: max(_LISTED_PUBLISHERS, len(cited))]
    if (unlisted := story.publishers - len(listed)) > 0:
        listed.append([Run(say("more", count=unlisted), "faint")])
    if threads := [thread for source in story.sources for thread in source.discussions]:
        listed.append([_link(say("discussion"), threads[0])])
    return [run for runs in listed for run in (Run(" · ", "faint"), *runs)][1:]


def _trend(trend: Trend, say: Phrases) -> Iterator[Block]:
    standing = (
        say(trend.state),
        say("stories", count=len(trend.stories)),
        say("days", count=trend.days),
        say("publishers", count=trend.publishers),
    )
    yield _bullet(trend.label.raw, Run(" · ".join(standing)), say=say)
    for story in trend.stories[:_TREND_EXAMPLES]:
        yield _block("subbullet", _link(story.title.raw, story.url))


def _sentence(claim: Claim) -> str:
    """A title or a standfirst has no full stop, and needs one to stand beside other sentences."""
    text = claim.text.raw
    return text if _STOPPED.search(text) else text + ("。" if is_chinese(text) else ".")


def _link(text: str, url: str) -> Run:
    return Run(text, url=url if _WEB_ADDRESS.match(url) else "")


def _labelled(label: str, *runs: Run, say: Phrases) -> tuple[Run, ...]:
    return (Run(label, "label"), Run(say("colon")), *runs)


def _bullet(label: str, *runs: Run, say: Phrases) -> Block:
    return Block("bullet", _labelled(label, *runs, say=say))


def _block(kind: Kind, *runs: Run) -> Block:
    return Block(kind, runs)


def title(brief: Brief) -> str:
    say = phrases.of(brief.language)
    if brief.since:
        return say(
            "title_since", since=say.date("day", brief.since), to=say.date("day", brief.date)
        )
    return say.date("title", brief.date) + say("edition", number=brief.edition) * (
        brief.edition > 1
    )


def page_of(brief: Brief, base_url: str) -> str:
    """Its address in the reader."""
    query = "" if brief.lineage == "default" else f"?lineage={brief.lineage}"
    page = f"since/{brief.since}" if brief.since else f"briefs/{brief.date}"
    return f"{base_url.rstrip('/')}/{query}#/{page}"
