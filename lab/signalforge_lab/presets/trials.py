"""Tries the artifacts in the working folder on the labelled file there."""

import json
import os
import pickle
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from signalforge import scratch, stack
from signalforge.home import Home
from signalforge_curator.learned import weights
from signalforge_curator.matching import scoring
from signalforge_lab import evaluation, scores
from signalforge_lab.corpus import Corpus
from signalforge_lab.presets.projects import LABELS, ORIGINAL, SETTINGS
from signalforge_lab.training import lessons, rehearsal
from signalforge_lab.training.rehearsal import Ledger, Rehearsal
from signalforge_reader.queries import briefs, operations, search
from signalforge_shared.config import loading
from signalforge_shared.config.models import Stage
from signalforge_shared.config.settings import Settings
from signalforge_shared.domain.briefs import Brief
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.text import words

T = TypeVar("T")
Cases = list[tuple[str, float]]

_QUERY_WORDS = 2


@dataclass(frozen=True)
class Trial:
    name: str
    home: Home
    corpus: Corpus
    cache: Path
    """It lasts for one run of the tuner, which keeps it from the proposer."""

    @classmethod
    def here(cls, name: str, *, within_day: bool) -> Self:
        corpus = Corpus.read(Path(LABELS), within_day=within_day)
        return cls(name, Home.locate(), corpus, Path(os.environ["SIGNALFORGE_TUNE_CACHE"]))

    def cases(self, is_scored: Callable[[str | int], bool]) -> Cases:
        if self.name == "search":
            return self._reciprocal_ranks(is_scored)
        if self.name == "editor-policy":
            return self._grades(is_scored)
        found = (
            self._local_grouping()
            if self.name == "local-judge"
            else stack.run(self._model_grouping())
        )
        labels = self.corpus.stories
        scored = {
            item: s
            for item, s in scores.by_item(self.corpus, found).items()
            if is_scored(labels[item])
        }
        merged = defaultdict(set)
        for item in scored:
            merged[found[item] or item, self.corpus.within_day and self.corpus.dates[item]].add(
                labels[item]
            )
        self._record_faults(sum(len(stories) > 1 for stories in merged.values()))
        return (
            [(labels[item], share) for item, share in scores.shares_of_f1(scored).items()]
            if scored
            else []
        )

    def objection(self) -> str | None:
        """The guard, which reads what the measurement just before it recorded."""
        faults, before = (
            json.loads((self.cache / name).read_text()) for name in ("faults", "faults-at-first")
        )
        if self.name == "editor-policy":
            return (
                f"{faults} briefs had a draft rejected, or were not the model's own."
                if faults
                else None
            )
        return f"False merges rose from {before} to {faults}." if faults > before else None

    def _record_faults(self, count: int) -> None:
        (self.cache / "faults").write_text(str(count))
        unchanged = all(
            file.read_bytes() == Path(file.name).read_bytes() for file in Path(ORIGINAL).iterdir()
        )
        if unchanged:
            (self.cache / "faults-at-first").write_text(str(count))

    @property
    def _settings(self) -> Settings:
        return loading.override(
            self.home.settings(), tomllib.loads(Path(SETTINGS).read_text("utf-8"))
        )

    def _once(self, name: str, make: Callable[[], T]) -> T:
        if not (file := self.cache / name).exists():
            file.write_bytes(pickle.dumps(make()))
        made: T = pickle.loads(file.read_bytes())
        return made

    def _local_grouping(self) -> Mapping[str, str | None]:
        curator = self._settings.curator

        def rehearse() -> Rehearsal:
            lesson = lessons.of_corpus(self.corpus)
            return Rehearsal.of(lesson, rehearsal.models_for([lesson], curator))

        trained = weights.load(curator.weights)
        ledger = Ledger(curator, trained.types)
        for day in self._once("rehearsal", rehearse).days(curator):
            ledger.decide(day, scoring.scorers_for(day.index, trained))
        return ledger.stories

    def _with_model(self, stage: Stage) -> dict[str, Any]:
        policies = {file.stem: file.read_text("utf-8") for file in Path().glob("*.md")}
        model = self.home.settings().chain(stage)[0].model_dump() | {"stages": [stage]}
        return {"models": [model], "judges": {"policies": policies}}

    async def _model_grouping(self) -> Mapping[str, str | None]:
        async with (
            stack.open_stack(self.home, stack.PIPELINE) as running,
            scratch.replayed(running, self.corpus, self._with_model("curator")) as lineage,
        ):
            _charge(sum(row.usd for row in await operations.spend(running.pool, lineage, 100_000)))
            decided = await evaluation.decisions(running.pool, lineage)
        if sum(each.judge == "local" for each in decided) * 10 > len(decided):
            raise SignalForgeError(
                "The local judge decided over a tenth of the items, so this is not the policy's score."
            )
        return {each.external_id: each.story_id for each in decided}

    def _grades(self, is_scored: Callable[[str | int], bool]) -> Cases:
        from signalforge_lab.presets import grading  # with the model's SDK, which is slow to load

        model = self.home.settings().chain("editor")[0]

        async def published() -> tuple[list[Brief], int]:
            async with (
                stack.open_stack(self.home, stack.PIPELINE) as running,
                scratch.replayed(running, self.corpus, self._with_model("editor")) as lineage,
            ):
                _charge(
                    sum(row.usd for row in await operations.spend(running.pool, lineage, 100_000))
                )
                rejections = "SELECT count(*) FROM rejections WHERE lineage = $1"
                listed = await briefs.listed(running.pool, lineage, None, 1000)
                return listed.results, await running.pool.fetchval(rejections, lineage)

        written, rejections = stack.run(published())
        written = [brief for brief in reversed(written) if brief.stories]
        self._record_faults(rejections + sum(brief.editor != model.model for brief in written))
        scored = [brief for place, brief in enumerate(written, 1) if is_scored(place)]
        os.environ.update(self.home.environment())
        graded = [stack.run(grading.grade(model, brief)) for brief in scored]
        _charge(sum(usd for _, usd in graded))
        return [(str(brief.date), grade) for brief, (grade, _) in zip(scored, graded, strict=True)]

    def _reciprocal_ranks(self, is_scored: Callable[[str | int], bool]) -> Cases:
        found, settings = self._once("matches", lambda: stack.run(self._matches())), self._settings
        cases = []
        for label, (query, wanted, matches) in found.items():
            if is_scored(label):
                ranked = [
                    result.story_id for result in search.rank(query, matches, settings.search)
                ]
                cases.append((label, 1 / (ranked.index(wanted) + 1) if wanted in ranked else 0))
        return cases

    async def _matches(self) -> dict[str, tuple[str, str, list[search.Match]]]:
        """For each labelled story of several items: a query, the story to find, and what matches."""
        async with (
            stack.open_stack(self.home, stack.PIPELINE) as running,
            scratch.replayed(running, self.corpus, {"models": []}) as lineage,
        ):
            labelled = defaultdict(list)
            for each in await evaluation.decisions(running.pool, lineage):
                labelled[self.corpus.stories.get(each.external_id)].append(each)
            found = {}
            for label, items in labelled.items():
                if label and len(items) > 1:
                    query = _query([each.title for each in items])
                    wanted = Counter(each.story_id or "" for each in items).most_common(1)[0][0]
                    found[label] = (
                        query,
                        wanted,
                        await search.matches(running.pool, lineage, query, unpublished=True),
                    )
            return found


def _query(headlines: list[str]) -> str:
    """What someone who half remembers the story would type: the words that its headlines share most."""
    used = Counter(
        word.strip(".,:;!?'\"“”‘’").lower() for headline in headlines for word in headline.split()
    )
    return (
        " ".join(
            [word for word, _ in used.most_common() if len(words.terms(word)) == 1][:_QUERY_WORDS]
        )
        or headlines[0]
    )


def _charge(usd: float) -> None:
    if file := os.environ.get("SIGNALFORGE_TUNE_COST"):
        with Path(file).open("a") as costs:
            print(f"{usd:.6f}", file=costs)
