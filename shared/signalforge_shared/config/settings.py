"""The top level of signalforge.toml."""

import datetime
import zoneinfo
from functools import cached_property
from typing import Literal

import tzlocal
from pydantic import Field, ValidationInfo, field_validator

from signalforge_shared import ids
from signalforge_shared.config.brief import STANDING_PARTS, AlertSettings, BriefSettings, is_within
from signalforge_shared.config.collector import CollectorSettings, ResearchSettings
from signalforge_shared.config.curator import CuratorSettings
from signalforge_shared.config.models import JudgeSettings, ModelSettings, Stage
from signalforge_shared.config.notify import TargetSettings
from signalforge_shared.config.owner import OwnerSettings
from signalforge_shared.config.reader import ReaderSettings
from signalforge_shared.config.search import SearchSettings
from signalforge_shared.config.section import Section, TimeOfDay, TimeZone
from signalforge_shared.config.sources import SourceSettings

Language = Literal["en", "zh-Hant"]


def _machine_timezone() -> str:
    try:
        tzlocal.reload_localzone()  # it would remember the zone that a laptop has left
        return tzlocal.get_localzone_name() or "UTC"
    except (LookupError, ValueError):  # a TZ variable such as "UTC+8" names no zone
        return "UTC"


class Interest(Section):
    topic: str = Field(min_length=1)
    """What you care about, in your own words. It is matched by meaning too."""
    weight: float = Field(default=0.5, ge=-1, le=1)
    """Above zero raises a matching story, below zero lowers it. To keep a subject out, use `brief.never`."""
    keywords: tuple[str, ...] = ()
    """Names and terms that mark the topic."""


class Settings(Section):
    timezone: TimeZone = Field(default_factory=_machine_timezone)
    """An IANA name such as `Asia/Taipei`. The default is the machine's."""
    publish_at: TimeOfDay = datetime.time(6, 0)
    """The local time at which each day's edition closes."""
    language: Language = "en"
    """The language of the brief and the frontend."""
    max_age_days: float = Field(default=3, ge=0, le=36_500)
    """On a source's first fetch, older entries are skipped and counted. 0 takes all."""
    full_text: bool = True
    """Fetch the article when a feed gives only a teaser."""
    invented: bool = False
    """Mark every brief as invented news. The demo's lineage sets this."""
    retention_days: int | None = Field(default=None, ge=31, le=36_500)
    """Items that nothing cites are removed after this long. The default keeps everything."""
    sources: tuple[SourceSettings, ...] = ()
    """The watchlist."""
    models: tuple[ModelSettings, ...] = ()
    """Model judges, tried in order before the local judge."""
    judges: JudgeSettings = JudgeSettings()
    """The chain's last link, and its budget."""
    interests: tuple[Interest, ...] = ()
    """Priors for ranking."""
    brief: BriefSettings = BriefSettings()
    """What a brief holds."""
    alerts: AlertSettings = AlertSettings()
    """News of a followed topic, between two briefs."""
    notify: tuple[TargetSettings, ...] = ()
    """Where briefs are sent."""
    research: tuple[ResearchSettings, ...] = ()
    """Web search for a model curator."""
    collector: CollectorSettings = CollectorSettings()
    """How sources are fetched."""
    curator: CuratorSettings = CuratorSettings()
    """How items are searched and grouped."""
    reader: ReaderSettings = ReaderSettings()
    """Where the reader listens, and who may see what."""
    owner: OwnerSettings = OwnerSettings()
    """The service that takes your actions from the page."""
    search: SearchSettings = SearchSettings()
    """How search results are ranked."""

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.timezone)

    def chain(self, stage: Stage) -> list[ModelSettings]:
        return [model for model in self.models if stage in model.stages]

    def ends_locally(self, stage: Stage) -> bool:
        return stage in self.judges.local or not self.chain(stage)

    @property
    def interests_version(self) -> str:
        return ids.derive("v", *(interest.model_dump_json() for interest in self.interests))

    @cached_property
    def watchlist(self) -> dict[str, SourceSettings]:
        """The sources by id. One that is listed twice counts once."""
        return {source.id: source for source in self.sources}

    def weight_of(self, source: SourceSettings) -> float:
        """Its own, or else that of its innermost folder that has one."""
        if source.weight is not None:
            return source.weight
        folders = [each for each in self.brief.folder_weights if is_within(source.folder, each)]
        return self.brief.folder_weights[max(folders, key=len)] if folders else 0

    @field_validator("notify")
    @classmethod
    def _known_sections(
        cls, targets: tuple[TargetSettings, ...], checked: ValidationInfo
    ) -> tuple[TargetSettings, ...]:
        if brief := checked.data.get("brief"):
            names = [*(section.name for section in brief.sections), *STANDING_PARTS]
            for wanted in (name for target in targets for name in target.sections):
                if wanted.casefold() not in map(str.casefold, names):
                    raise ValueError(f'there is no section "{wanted}", only {", ".join(names)}')
        return targets

    @field_validator("notify")
    @classmethod
    def _distinct_targets(cls, targets: tuple[TargetSettings, ...]) -> tuple[TargetSettings, ...]:
        if len({target.id for target in targets}) < len(targets):
            raise ValueError("two targets of one kind need different names")
        return targets
