import datetime

import pytest

from signalforge_shared.config import loading
from signalforge_shared.config.brief import AlertSettings
from signalforge_shared.config.editing import SettingsFile
from signalforge_shared.config.settings import Interest, Settings
from signalforge_shared.errors import BadInputError

TABLES = '[[interests]]\ntopic = "Go"\n\n# Mine\n[[interests]]\ntopic = "Rust" # yes\nweight = 1\n'
INLINE = '# Mine\ninterests = [{ topic = "Go" }, { topic = "Rust", weight = 1 }] # yes\n'


@pytest.mark.parametrize("text", [TABLES, INLINE, TABLES.replace("\n", "\r\n")])
def test_setting_interests_keeps_comments_and_takes_any_words(tmp_path, text):
    file = tmp_path / "signalforge.toml"
    file.write_bytes(text.encode())
    wanted = (
        Interest(topic="Rust", weight=0.2, keywords=["cargo"]),
        Interest(topic='"]\n[x] 資安'),
    )
    SettingsFile(file).set_interests(wanted)
    assert loading.load(file).interests == wanted
    assert "# Mine" in file.read_text() and "# yes" in file.read_text()


def test_a_source_weighs_what_its_innermost_folder_does_unless_it_says_otherwise():
    folders = ["News/Local", "news/world", "Newsletters", "News"]
    sources = [{"url": f"https://{n}.example/", "folder": each} for n, each in enumerate(folders)]
    sources[-1]["weight"] = 0
    settings = Settings(sources=sources, brief={"folder_weights": {"News": -0.5, "News/Local": 1}})
    assert list(map(settings.weight_of, settings.sources)) == [1, -0.5, 0, 0]


def test_a_target_cannot_take_a_section_that_does_not_exist():
    toml = '[[brief.sections]]\nname = "AI"\n[[notify]]\nkind = "slack"\nsections = ["Al"]'
    with pytest.raises(BadInputError, match='no section "Al", only AI'):
        loading.parse(toml, Settings, name="settings")


@pytest.mark.parametrize(
    ("hours", "quiet"),
    [(["22:00", "7:00"], [True, False, True]), (["09:00", "17:00"], [False, True, False])],
)
def test_quiet_hours_may_span_midnight(hours, quiet):
    alerts = AlertSettings(quiet_hours=hours)
    assert [alerts.is_quiet(datetime.time(hour)) for hour in (3, 12, 23)] == quiet
