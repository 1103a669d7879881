"""Starter packs. None of their addresses is fetched."""

import io

import pytest

from signalforge import packs
from signalforge.home import Home
from signalforge_shared.errors import BadInputError


class Terminal(io.StringIO):
    def isatty(self):
        return True


def folders(settings):
    return {getattr(source, "folder", None) for source in settings.sources} - {None}


def test_every_pack_loads_and_no_source_is_in_two():
    sources = packs.sources_of(packs.NAMES)
    assert len({source.id for source in sources}) == len(sources) > 40


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("\n", {"Technology", "AI", "Security", "Economics"}),
        ("wrold\n2, Developer tools，taiwan 2\n", {"AI", "Developer tools", "Taiwan"}),
        ("none\n", set()),
    ],
)
def test_the_first_start_asks_once_at_a_terminal(tmp_path, monkeypatch, typed, expected):
    monkeypatch.setattr("sys.stdin", Terminal(f"{typed}world\n"))
    monkeypatch.setattr("sys.stderr", shown := Terminal())
    home = Home.at(tmp_path)
    assert folders(home.settings(starter=True)) == folders(home.settings(starter=True)) == expected
    assert shown.getvalue().count("7  taiwan") == 1


def test_a_script_is_not_asked(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("taiwan\n"))
    assert "Technology" in folders(Home.at(tmp_path).settings(starter=True))


def test_a_pack_is_added_later_and_once(home):
    assert home.output("sources", "add-pack", "world") == "Added 7 sources\n"
    assert home.output("sources", "add-pack", "world,ai") == "Added 5 sources; 7 already listed\n"


def test_a_mistyped_name_gets_a_hint():
    with pytest.raises(BadInputError, match="Did you mean developer-tools"):
        packs.named(["devtools"])
