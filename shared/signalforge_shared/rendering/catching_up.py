"""Several briefs as one: an entry for each story, in its latest state. No sentence is new."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from signalforge_shared.domain.briefs import Brief, BriefStory, Claim
from signalforge_shared.domain.ledger import as_the_reader_meets_it
from signalforge_shared.domain.materials import Counts
from signalforge_shared.rendering import phrases
from signalforge_shared.rendering.briefs import reads_beside
from signalforge_shared.rendering.phrases import Phrases

_MUST_KNOW = 5
_EARLIER_LINES = 6
_READS = 10


def compose(
    briefs: Sequence[Brief],
    since: datetime.date,
    survivors: Mapping[str, str],
    unwanted: Collection[str] = (),
    most: int | None = None,
) -> Brief:
    """`briefs` come oldest first. `survivors` says which story each of their ids means now."""
    latest = briefs[-1]
    tellings: defaultdict[str, list[BriefStory]] = defaultdict(list)
    prominence: defaultdict[str, float] = defaultdict(float)
    for brief in briefs:
        for rank, story in enumerate(brief.stories, 1):
            if (story_id := survivors[story.story_id]) not in unwanted:
                tellings[story_id].append(story.model_copy(update={"told_on": brief.date}))
                # Coverage tells the leader of a big day from that of a quiet one.
                prominence[story_id] += story.publishers**0.5 / rank**0.5
    ranked = sorted(tellings, key=lambda story_id: -prominence[story_id])
    stories = tuple(
        _entry(story_id, tellings[story_id], must_know=place < _MUST_KNOW)
        for place, story_id in enumerate(ranked[:most])
    )
    # Each brief lists its best read first, so the firsts of all come before any second.
    reads = sorted((pair for each in briefs for pair in enumerate(each.reads)), key=lambda p: p[0])
    counts = {name: sum(getattr(b.counts, name) for b in briefs) for name in Counts.model_fields}
    return latest.model_copy(
        update={
            "since": since,
            "lead": (),
            "stories": stories,
            "sections": tuple({name: 1 for each in reversed(briefs) for name in each.sections}),
            "reads": reads_beside(stories, (read for _, read in reads))[:_READS],
            "counts": Counts(**counts),
            "quiet": not stories,
            "summary": _summary(briefs, len(stories), len(ranked), phrases.of(latest.language)),
        }
    )


def _entry(story_id: str, tellings: Sequence[BriefStory], *, must_know: bool) -> BriefStory:
    first, last = tellings[0], tellings[-1]
    earlier = [_as_a_step(telling) for telling in tellings[:-1]]
    happened = [claim for claim in last.claims if claim.kind == "happened"]
    changed = [*earlier[-_EARLIER_LINES:], *(c for c in last.claims if c.kind == "changed")]
    changed = list({c.text: c for c in changed if c.text != last.headline.text}.values())
    sources = {each.item_id: each for telling in reversed(tellings) for each in telling.sources}
    independent = tuple({name: 1 for each in reversed(tellings) for name in each.independent})
    return last.model_copy(
        update={
            "story_id": story_id,
            "must_know": must_know,
            "change_type": as_the_reader_meets_it(
                last.change_type, told_before=first.last_reported is not None
            ),
            "claims": (*happened, *changed) or (last.headline,),
            "sources": tuple(sources.values()),
            "publishers": max(len(independent), *(each.publishers for each in tellings)),
            "independent": independent,
            "last_reported": first.last_reported,
        }
    )


def _as_a_step(telling: BriefStory) -> Claim:
    """An earlier brief's headline, as a step on the way to the story's latest state."""
    step = {"kind": "changed", "change_type": telling.change_type}
    return telling.headline.model_copy(update=step)


def _summary(briefs: Sequence[Brief], shown: int, told: int, say: Phrases) -> str:
    said = [say("invented")] * briefs[-1].invented
    said.append(say("caught_up", count=len(briefs), stories=say("stories", count=shown)))
    said += [say("passed_over", count=told - shown)] * (told > shown)
    return say("space").join(said)
