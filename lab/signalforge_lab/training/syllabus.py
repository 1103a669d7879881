"""Which lessons the shipped weights learn from, and which weeks are kept for measuring them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from signalforge_lab.corpus import Corpus
from signalforge_lab.training import lessons
from signalforge_lab.training.lessons import Lesson

HELD_OUT = (
    "tech-2023-06-12",
    "tech-2023-10-09",
    "tech-2023-12-04",
    "world-2023-08-20",
    "taiwan-2026-07-20",
)

# Whether each corpus's labels stay within a day.
STORY_CORPORA = {
    "same-day": True,
    "follow-ups": False,
    "look-alikes": False,
    "haystack": False,
    "headlines": True,
    "rumours": False,
}


@dataclass(frozen=True)
class Syllabus:
    weeks: list[Lesson]
    retold_weeks: list[Lesson]
    invented: list[Lesson]
    lone_headlines: list[Lesson]
    corpora: list[Lesson]
    """These label only stories."""
    steps: list[Lesson]
    """Invented next steps and retellings, from which only the links of developments learn."""

    @classmethod
    def read(cls, corpora: Path, labels: Path) -> Self:
        files = sorted((corpora / "weeks").rglob("*.jsonl"), key=lambda file: file.name)
        weeks = {
            file.stem: lessons.of_week(file, labels)
            for file in files
            if file.stem not in HELD_OUT and _is_labelled(file, labels)
        }
        return cls(
            list(weeks.values()),
            [lessons.retold(weeks[file.stem], file) for file in _texts(labels / "foreign")],
            [each for file in _texts(labels / "invented") for each in lessons.invented(file)],
            [lessons.lone_headlines(file) for file in _texts(labels / "headlines")],
            [
                lessons.of_corpus(Corpus.read(corpora / f"{name}.jsonl", within_day=within_day))
                for name, within_day in STORY_CORPORA.items()
            ],
            [each for file in _texts(labels / "steps") for each in lessons.invented(file)],
        )

    def half(self, which: int) -> list[Lesson]:
        """Every other week and invented lesson. A model tuned on one half appraises the other."""
        return [*self.weeks[which::2], *self.invented[which::2], *self.lone_headlines[which::2]]


def _is_labelled(week: Path, labels: Path) -> bool:
    name = f"{week.stem}.events.txt"
    return week.with_name(name).exists() or (labels / "weeks" / name).exists()


def _texts(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.txt"))
