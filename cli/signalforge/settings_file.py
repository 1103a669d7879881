"""Changes to a home's signalforge.toml. A home that has none starts from the starter's."""

from collections.abc import Mapping, Sequence

from signalforge.home import Home, starter_text
from signalforge_shared.config.editing import SettingsFile
from signalforge_shared.config.sources import SourceSettings


def add_sources(home: Home, sources: Sequence[SourceSettings]) -> list[SourceSettings]:
    """Return those that were not listed yet. Whoever names sources gets no packs unasked."""
    return SettingsFile(home.config_file, starter_text([])).add_sources(sources)


def remove_source(home: Home, source_id: str) -> None:
    SettingsFile(home.config_file).remove_source(source_id)


def set_values(home: Home, table: str, values: Mapping[str, object]) -> None:
    SettingsFile(home.config_file, starter_text()).set_values(table, values)


def weigh_interests(home: Home, weights: Mapping[str, float]) -> None:
    SettingsFile(home.config_file, starter_text()).weigh_interests(weights)
