"""The rules of a brief, measured on sentences that are labelled faithful or not."""

import datetime
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ValidationError

from signalforge_collector.intake import facts
from signalforge_shared.config import loading
from signalforge_shared.domain.drafts import DraftClaim, Fault
from signalforge_shared.domain.facts import Fact
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import Materials, StoryMaterials
from signalforge_shared.errors import BadInputError
from signalforge_shared.rendering import placeholders
from signalforge_shared.rules import Evidence, citing, claims
from signalforge_shared.text import quantities, quotes, units
from signalforge_shared.untrusted import Untrusted

_STORY = "story"
_NOW = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)  # no rule reads the time
_DURATIONS = (
    {"minute": 1, "hour": 60, "day": 1440, "week": 10_080},
    {"month": 1, "year": 12, "decade": 120, "century": 1200},
)


class Labelled(BaseModel):
    """One line of the file."""

    title: Untrusted = Untrusted()
    text: Untrusted = Untrusted()
    quote: Untrusted
    claim: Untrusted
    faithful: bool
    kind: str | None = None
    """How an unfaithful sentence departs from its source."""


class Mistake(BaseModel):
    claim: Untrusted
    faithful: bool
    faults: list[str]


class ClaimsReport(BaseModel):
    """A share is null if the file has no sentence of its sort."""

    faithful: int
    unfaithful: int
    faithful_passed: float | None
    unfaithful_refused: float | None
    refused_by_kind: dict[str, float]
    mistakes: list[Mistake]


def read(path: Path) -> list[Labelled]:
    sentences = []
    # Not splitlines(), which also splits at characters that JSON allows inside a string.
    for number, line in enumerate(loading.read_text(path).split("\n"), 1):
        if line := line.strip().removeprefix("\ufeff"):
            try:
                sentences.append(Labelled.model_validate_json(line))
            except ValidationError as error:
                problem = error.errors()[0]
                field = "".join(f'"{name}": ' for name in problem["loc"])
                raise BadInputError(f"{path}, line {number}: {field}{problem['msg']}.") from None
    if not sentences:
        raise BadInputError(f"{path} holds no sentences.")
    return sentences


def report(sentences: Sequence[Labelled]) -> ClaimsReport:
    judged = [(each, faults_of(each)) for each in sentences]
    passed = [not faults for each, faults in judged if each.faithful]
    refused = [bool(faults) for each, faults in judged if not each.faithful]
    kinds = Counter(each.kind for each in sentences if not each.faithful)
    caught = Counter(each.kind for each, faults in judged if faults and not each.faithful)
    return ClaimsReport(
        faithful=len(passed),
        unfaithful=len(refused),
        faithful_passed=_share(passed),
        unfaithful_refused=_share(refused),
        refused_by_kind={k: round(caught[k] / kinds[k], 3) for k in sorted(filter(None, kinds))},
        mistakes=[
            Mistake(claim=each.claim, faithful=each.faithful, faults=[f.message for f in faults])
            for each, faults in judged
            if each.faithful == bool(faults)
        ],
    )


def faults_of(sentence: Labelled) -> list[Fault]:
    """What the rules say of it as a claim in a story of this one source. No label is read."""
    item = Item(
        id="item",
        url="",
        publisher="",
        title=Untrusted(" ".join(sentence.title.raw.splitlines())),
        text=sentence.text,
        published=_NOW,
        seen_at=_NOW,
    )
    evidence = _evidence_of(item)
    claim = DraftClaim(
        kind="happened",
        text=sentence.claim,
        item_id=item.id,
        version=item.version,
        quote=Untrusted(quotes.locate(sentence.quote.raw, item.wording.raw)),
    )
    claim = claim.model_copy(update={"text": _with_fact_ids(claim, evidence)})
    return claims.check(citing.with_facts_quoted(claim, evidence), _STORY, evidence)


def _with_fact_ids(claim: DraftClaim, evidence: Evidence) -> Untrusted:
    """Each number becomes a fact of its value, as an editor would write it, or else stays typed.

    A fact in the quote comes first. The editor's desk cites the sentence of any other.
    """
    text = claim.text.raw.strip()
    for number in reversed(quantities.find(text)):
        offered = sorted(evidence.facts.values(), key=partial(_distance, number, claim, evidence))
        alike = (fact for fact in offered if _is_the_same(fact, number))
        before, after = text[: number.start], text[number.end :]
        if fact := next((f for f in offered if _is_as_long(f, number)), None):
            text = before + placeholders.of(fact.id) + after.replace(number.unit, fact.unit, 1)
        elif fact := next(alike, None):
            text = before + placeholders.of(fact.id) + after
    return Untrusted(text)


def _distance(
    number: quantities.Quantity, claim: DraftClaim, evidence: Evidence, fact: Fact
) -> tuple[bool, bool]:
    other_measure = units.measuring(fact.unit) != units.measuring(number.unit)
    return other_measure, not claims.is_quoted(fact, claim, evidence)


def _is_the_same(fact: Fact, number: quantities.Quantity) -> bool:
    """For "100萬元", an editor would write the source's "新台幣100萬元"."""
    own_unit = _own_unit(number.text)
    is_abridged = bool(own_unit) and fact.text.raw.endswith(number.text)
    return fact.value == number.value and (is_abridged or _own_unit(fact.text.raw) == own_unit)


def _is_as_long(fact: Fact, number: quantities.Quantity) -> bool:
    """For "two days", an editor would write the source's "48 hours"."""
    theirs, mine = (units.measuring(unit) or "" for unit in (fact.unit, number.unit))
    return mine != theirs and any(
        {mine, theirs} <= set(sizes) and fact.value * sizes[theirs] == number.value * sizes[mine]
        for sizes in _DURATIONS
    )


def _own_unit(written: str) -> str:
    """A currency, percent sign or symbol. A counted noun is not part of a number's text."""
    return next((quantity.unit for quantity in quantities.find(written)), "")


def _evidence_of(item: Item) -> Evidence:
    story = StoryMaterials(
        story_id=_STORY,
        title=item.title,
        change_type=ChangeType.NEW,
        must_know=True,
        score=1,
        publishers=1,
        item_ids=(item.id,),
        changes=(),
    )
    return Evidence(
        Materials(
            lineage="",
            edition_id=0,
            date=_NOW.date(),
            sealed_at=_NOW,
            stories=(story,),
            items=(item,),
            facts=tuple(facts.of(item)),
        )
    )


def _share(outcomes: Sequence[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 3) if outcomes else None
