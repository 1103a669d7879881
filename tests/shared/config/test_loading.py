import datetime

import pytest

from signalforge_shared.config import loading
from signalforge_shared.config.live import LiveSettings
from signalforge_shared.errors import BadInputError

GOOD = """\
timezone = "Asia/Taipei"   # mine
publish_at = "6:30"

[[sources]]
kind = "feed"
url = "https://one.example/feed.xml"

[[interests]]
topic = "Local inference"
keywords = [
    "llama.cpp",
]

[[sources]]
kind = "feed"
url = "https://two.example/feed.xml"
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "signalforge.toml"


def complaint(path, document):
    path.write_text(document)
    with pytest.raises(BadInputError) as raised:
        loading.load(path)
    return str(raised.value).removeprefix(str(path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_reads_the_file_however_it_was_saved(path, encoding, newline):
    path.write_bytes(GOOD.replace("\n", newline).encode(encoding))
    settings = loading.load(path)
    assert settings.publish_at == datetime.time(6, 30)
    assert [source.url for source in settings.sources] == [
        "https://one.example/feed.xml",
        "https://two.example/feed.xml",
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("timezone", "timzone", "line 1: unknown key timzone. Did you mean timezone?"),
        ("Taipei", "Taipie", 'line 1: timezone should be a time zone such as "Asia/Taipei"'),
        ("6:30", "25:00", "line 2: publish_at should be a 24-hour time"),
        (
            "keywords",
            "keyword",
            "line 10: unknown key interests[1].keyword. Did you mean",
        ),
        ('topic = "Local inference"', "", "line 8: interests[1] needs the key topic."),
        ('url = "https://two', 'ulr = "https://two', "line 16: unknown key sources[2].ulr. Did"),
        ("https://two", "two", "line 16: sources[2].url should be an address that starts with"),
        ("[[interests]]", "[interests]", "line 8: interests is a list: write [[interests]]"),
        ("[[interests]]", "[[interest]]", "line 8: unknown key interest. Did you mean interests?"),
    ],
)
def test_a_mistake_names_its_line_and_key_once(path, old, new, expected):
    message = complaint(path, GOOD.replace(old, new))
    assert message.startswith(f", {expected}")
    assert "\n" not in message


def test_broken_toml_names_its_line(path):
    assert "line 2" in complaint(path, GOOD.replace('"6:30"', '"6:30'))


def test_a_missing_file_is_bad_input(path):
    with pytest.raises(BadInputError, match="No such file"):
        loading.load(path)


def test_overrides_replace_only_what_they_name(path):
    path.write_text(GOOD)
    settings = loading.override(loading.load(path), {"language": "zh-Hant", "interests": []})
    assert (settings.language, settings.interests) == ("zh-Hant", ())
    assert (settings.timezone, len(settings.sources)) == ("Asia/Taipei", 2)


def test_live_settings_follow_edits_and_outlast_a_mistake(path):
    path.write_text("max_age_days = 1")
    live = LiveSettings(path)
    path.write_text("max_age_days = 20")
    assert live.current().max_age_days == 20
    path.write_text("max_age_days = ")
    assert live.current().max_age_days == 20


def test_live_settings_follow_a_machine_that_travels(path, tmp_path, monkeypatch):
    monkeypatch.setattr("signalforge_shared.config.live.MACHINE_ZONE", link := tmp_path / "zone")
    monkeypatch.setenv("TZ", "Asia/Taipei")
    path.write_text("max_age_days = 1")
    live = LiveSettings(path)
    assert live.current().timezone == "Asia/Taipei"
    monkeypatch.setenv("TZ", "Europe/Warsaw")
    link.touch()
    assert live.current().timezone == "Europe/Warsaw"


def test_a_service_that_restarts_during_a_mistake_has_the_last_good_settings(path):
    path.write_text("max_age_days = ")
    with pytest.raises(BadInputError):
        LiveSettings(path)
    path.write_text("max_age_days = 1")
    first = LiveSettings(path)
    path.write_text("max_age_days = 20")
    first.current()
    path.write_text("max_age_dais = 300")
    restarted = LiveSettings(path)
    assert restarted.current().max_age_days == 20
    path.write_text("max_age_days = 4000")
    assert restarted.current().max_age_days == 4000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[sources]]\nurl = "https://a.example"\nname = "a\\u0000"', r"line 3: .*name.*NUL"),
        ('[[interests]]\ntopic = "a"\nkeywords = ["\\u0000"]', "keywords.*NUL"),
        ("sources = " + "[" * 5000 + "]" * 5000, "too deeply"),
        ("max_age_days = " + "9" * 5000, "not valid TOML"),
        ("#" * 5_000_001, "5 MB"),
    ],
    ids=["NUL", "NUL in a list", "nesting", "digits", "size"],
)
def test_settings_past_a_limit_are_refused(path, text, cause):
    path.write_text(text)
    with pytest.raises(BadInputError, match=cause):
        loading.load(path)
