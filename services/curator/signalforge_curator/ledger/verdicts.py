"""The rules for a judge's decisions, as pure functions. A refusal says what to fix."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from signalforge_agent.failures import RefusedError
from signalforge_curator.ledger.decisions import Decision, Finding
from signalforge_shared import ids
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.text import quotes, statements
from signalforge_shared.untrusted import Untrusted

_LONGEST_NOTE = 600
_MOST_KEY_NAMES = 8


@dataclass(frozen=True)
class Verdict:
    """A valid decision, with nothing left to resolve."""

    item: Item
    story_id: str | None
    opens_story: bool
    reason: str
    finding: Finding | None
    key_names: tuple[str, ...] = ()
    alongside: str | None = None
    reports: bool = True

    @property
    def opens_development(self) -> bool:
        return bool(self.finding and self.finding.change_type != ChangeType.NO_MATERIAL_CHANGE)


def check(
    decisions: Sequence[Decision],
    waiting: Mapping[str, Item],
    known: Mapping[str, str],
    bound: Mapping[str, str],
) -> tuple[list[Verdict], dict[str, str]]:
    """The valid decisions, and the problem with each of the others, by item.

    `known` gives the story that each valid reference means: a story's id, or a decided item's.
    """
    references, refusals = dict(known), {}
    verdicts: dict[str, Verdict] = {}
    for item_id in _contradicted(decisions):
        refusals[item_id] = "It has two different decisions. Send the right one."
    queue = [each for each in decisions if each.item_id not in refusals]
    while queue:
        # One that names another item of the call waits for that item's turn.
        undecided = {each.item_id for each in queue} - set(references)
        ready = [
            each for each in queue if each.story == each.item_id or each.story not in undecided
        ] or queue
        for decision in ready:
            try:
                if decision.item_id in verdicts or decision.item_id not in waiting:
                    raise RefusedError("It is not waiting for a decision. Leave it out.")
                verdict = _verdict(decision, waiting[decision.item_id], references, bound)
            except RefusedError as refusal:
                refusals[decision.item_id] = str(refusal)
                continue
            verdicts[decision.item_id] = verdict
            if verdict.story_id:
                references[decision.item_id] = verdict.story_id
        done = set(map(id, ready))
        queue = [each for each in queue if id(each) not in done]
    return list(verdicts.values()), {
        i: problem for i, problem in refusals.items() if i not in verdicts
    }


def _contradicted(decisions: Sequence[Decision]) -> list[str]:
    """The items that are placed in more than one way. A model may mistype another item's id."""
    places = Counter(item_id for item_id, _ in {(each.item_id, each.story) for each in decisions})
    return [item_id for item_id, count in places.items() if count > 1]


def _verdict(
    decision: Decision, item: Item, references: Mapping[str, str], bound: Mapping[str, str]
) -> Verdict:
    reason = decision.reason.raw.strip()[:_LONGEST_NOTE]
    if not reason:
        raise RefusedError("Give a reason.")
    opens = decision.story == item.id
    story_id = ids.derive("s", item.id) if opens else references.get(decision.story or "")
    if decision.story and not story_id:
        raise RefusedError(
            "Its story is unknown. Name a story, or an item that has one, or open a new story."
        )
    if item.id in bound and (opens or story_id != bound[item.id]):
        raise RefusedError("It is an edit or a new reading, so it stays in its first candidate.")
    if not story_id:
        return Verdict(item, None, False, reason, None)
    default = ChangeType.NEW if opens else ChangeType.NO_MATERIAL_CHANGE
    finding = _complete(decision.finding or Finding(change_type=default), item, opens)
    names = tuple(name.raw.strip()[:60] for name in decision.key_names[:_MOST_KEY_NAMES])
    reports = decision.reports or finding.change_type != ChangeType.NO_MATERIAL_CHANGE
    return Verdict(
        item,
        story_id,
        opens,
        reason,
        finding,
        key_names=tuple(filter(None, names)),
        alongside=decision.alongside,
        reports=reports,
    )


def _complete(finding: Finding, item: Item, opens: bool) -> Finding:
    if opens and finding.change_type not in (ChangeType.NEW, ChangeType.RUMOR):
        raise RefusedError("An item that opens a story is NEW or RUMOR.")
    if not opens and finding.change_type == ChangeType.NEW:
        raise RefusedError("Only the item that opens a story is NEW. Say what this one changed.")
    if not (0 <= finding.importance <= 1 and 0 <= finding.confidence <= 1):
        raise RefusedError("Importance and confidence are from 0 to 1.")
    quote = (
        quotes.locate(finding.quote.raw, item.wording.raw)
        or statements.headline(item.title.raw).text
    )
    if quote not in item.wording.raw:
        raise RefusedError("The item does not have the quote. Copy its words exactly.")
    said = finding.what_is_new.raw.strip() or quote
    whole = {"quote": Untrusted(quote), "what_is_new": Untrusted(said[:_LONGEST_NOTE])}
    return finding.model_copy(update=whole)
