"""The local judge's decisions for one story: which items open a development, and which join one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from signalforge_curator.learned.network import Network
from signalforge_curator.ledger import change_types, reasons
from signalforge_curator.ledger.change_types import StorySoFar
from signalforge_curator.ledger.decisions import Decision, Finding
from signalforge_curator.matching.known import Known
from signalforge_curator.matching.matches import DevelopmentMatch, StoryMatch
from signalforge_curator.understanding import appraisal, passages
from signalforge_curator.understanding.profiles import Profile
from signalforge_shared.domain.items import Item
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.untrusted import Untrusted

_REWRITTEN = 0.5  # of an edited headline's terms are new


@dataclass(frozen=True)
class Decider:
    known: Known
    waiting: Mapping[str, Item]
    type_networks: Mapping[ChangeType, Network]

    def story(self, match: StoryMatch, before: Sequence[ChangeType]) -> list[Decision]:
        """`before` has the types of the developments that the story holds already."""
        new = sorted((each for each in match.developments if not each.earlier), key=self._began)
        opening = [each for each in new if self._is_news(each)]
        if not opening and not match.earlier:
            # Reviews of one gadget, say. They still need a story, and the ranking a development.
            opening = [max(new, key=lambda each: len(each.rows))]
        story = match.earlier[0] if match.earlier else self._in_order(opening[0].rows)[0][1].id
        # The user may have retyped every entry of an earlier story as no change.
        types = [ChangeType.NEW] if match.earlier and not before else list(before)
        decisions: list[Decision] = []
        reported = self._reports_in(story)
        for development in opening:
            reports = [self.known.index.profiles[row] for row in development.rows]
            so_far = StorySoFar(types, reported)
            types.append(change_types.choose(reports, so_far, self.type_networks))
            reported += reports
            decisions += self._opened(development, story, types[-1], first=len(types) == 1)
        for development in match.developments:
            if development.earlier:
                retold = self.known.reports_of(story, development.earlier.development_id)
                decisions += self._joined(development, development.rows, story, retold)
            elif development not in opening:
                others = [row for each in opening for row in each.rows]
                others += self.known.reports_in(story)
                decisions += self._joined(development, development.rows, story, others, about=True)
        return decisions

    def continuation(self, item: Item, story: str | None, before: Sequence[ChangeType]) -> Decision:
        """An edit, or a reading of a tracked number. Its story is not in question."""
        if story is None:
            change, reason = ChangeType.NEW, "The first reading of this number."
        elif item.series and not item.routine:
            change, reason = ChangeType.UPDATE, "The tracked number has moved."
        elif item.series:
            change, reason = ChangeType.NO_MATERIAL_CHANGE, "The move is routine."
        elif before and self._says_more(item, story):
            so_far = StorySoFar(before, self._reports_in(story))
            change = change_types.choose([self.known.profile(item.id)], so_far, self.type_networks)
            reason = "An edit, whose headline tells something new."
        else:
            change, reason = ChangeType.NO_MATERIAL_CHANGE, "An edit that tells the same news."
        earlier = self.known.earlier_version(item.id)
        place = self.known.places[earlier] if earlier is not None else None
        return Decision(
            item_id=item.id,
            story=story or item.id,
            reason=Untrusted(reason),
            finding=Finding(change_type=change),
            alongside=item.id,
            reports=not place or place.reports,
        )

    def _says_more(self, edit: Item, story: str) -> bool:
        """Publishers reword headlines all day, so new words alone are not news."""
        if (earlier := self.known.earlier_version(edit.id)) is None:
            return False
        old, new = self.known.index.profiles[earlier], self.known.profile(edit.id)
        added = np.setdiff1d(new.of_channel("title"), old.of_channel("words"))
        reports = [old, *self._reports_in(story)]
        held = np.concatenate([each.of_channel("numbers") for each in reports])
        has_new_figure = len(np.setdiff1d(new.of_channel("figures"), held))
        is_rewritten = len(added) >= _REWRITTEN * len(new.of_channel("title"))
        has_turned = appraisal.type_of(new.appraisal) != appraisal.type_of(old.appraisal)
        is_report = appraisal.is_likely_a_report(new.appraisal)
        return is_report and bool(has_new_figure or (is_rewritten and has_turned))

    def _reports_in(self, story: str) -> list[Profile]:
        return [self.known.index.profiles[row] for row in self.known.reports_in(story)]

    def _is_news(self, development: DevelopmentMatch) -> bool:
        first, *others = (self.known.index.profiles[row] for row in development.rows)
        return bool(others) or first.firsthand or appraisal.is_likely_a_report(first.appraisal)

    def _opened(
        self, development: DevelopmentMatch, story: str, change: ChangeType, *, first: bool
    ) -> Iterator[Decision]:
        (row, item), *others = self._in_order(development.rows)
        notable = self.known.index.appraised("notable")[development.rows].mean()
        yield Decision(
            item_id=item.id,
            story=story,
            reason=Untrusted(reasons.for_opening(item, self.known, first=first)),
            finding=Finding(
                change_type=change,
                importance=round(float(notable), 3),
                confidence=round(development.confidence.get(row, 1), 3),
            ),
        )
        yield from self._joined(development, [each for each, _ in others], story, [row])

    def _joined(
        self,
        development: DevelopmentMatch,
        rows: Sequence[int],
        story: str,
        others: Sequence[int],
        *,
        about: bool = False,
    ) -> Iterator[Decision]:
        """Each goes alongside the one of `others` that it is most like."""
        nearest = dict(zip(rows, self.known.nearest(rows, others), strict=True))
        for row, item in self._in_order(rows):
            closest = nearest[row]
            yield Decision(
                item_id=item.id,
                story=story,
                reason=Untrusted(reasons.for_joining(item, closest, self.known, about=about)),
                finding=Finding(
                    change_type=ChangeType.NO_MATERIAL_CHANGE,
                    importance=0,
                    confidence=round(development.confidence.get(row, 1), 3),
                ),
                alongside=closest.item_id if closest else None,
                reports=not about,
            )

    def _in_order(self, rows: Sequence[int]) -> list[tuple[int, Item]]:
        items = ((row, self.waiting[self.known.index.profiles[row].item_id]) for row in rows)
        return sorted(items, key=lambda pair: passages.by_own_account(pair[1]))

    def _began(self, development: DevelopmentMatch) -> tuple[float, str]:
        first = self._in_order(development.rows)[0][1]
        return first.published.timestamp(), first.title.raw
