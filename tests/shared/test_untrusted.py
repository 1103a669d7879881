import pytest

from signalforge_shared.domain.items import Item
from signalforge_shared.untrusted import Untrusted
from tests.support.items import make_item


def test_it_cannot_be_formatted_by_accident():
    with pytest.raises(TypeError, match="escaped"):
        f"{Untrusted('<b>')}"


def test_it_holds_nothing_that_steers_a_terminal_or_breaks_postgres():
    assert Untrusted("\x1b[32ma\x1b[2J\x00\u202e\ud800b\n\t颱風").raw == "a[2Jb\n\t颱風"


def test_it_is_a_plain_string_in_json_and_untrusted_again_when_read():
    item = make_item("Ferry <b>halted</b>")
    assert item.model_dump(mode="json")["title"] == "Ferry <b>halted</b>"
    assert Item.model_validate_json(item.model_dump_json()).title == Untrusted(
        "Ferry <b>halted</b>"
    )
