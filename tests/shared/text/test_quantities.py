from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signalforge_shared.text import dates, names, quantities, sentences, statements


@pytest.mark.parametrize(
    ("sentence", "written", "value", "unit"),
    [
        ("Orbix raised $1.5 billion.", "$1.5 billion", 1_500_000_000, "USD"),
        ("It cost £40m.", "£40m", 40_000_000, "GBP"),
        ("Sales fell 2.7% in October.", "2.7%", "2.7", "%"),
        ("Sales fell 12 per cent.", "12 per cent", 12, "%"),
        ("It reached -3.5°C overnight.", "-3.5°C", "-3.5", "°C"),
        ("Over 1,500 hospitals use it.", "1,500", 1500, "hospitals"),
        ("Orbix Cuts 500 Jobs", "500", 500, "jobs"),
        ("On Monday 40 ships left.", "40", 40, "ships"),
        ("About 2000 people came.", "2000", 2000, "people"),
        ("It has 16GB of memory.", "16GB", 16, "GB"),
        ("It is 4x faster.", "4x", 4, "times"),
        ("A 61-year-old was held.", "61", 61, "year"),
        ("Seven hundred and five staff signed.", "Seven hundred and five", 705, "staff"),
        ("They sold twenty-one ships.", "twenty-one", 21, "ships"),
        ("It has half a million users.", "half a million", 500_000, "users"),
        ("It cost one billion dollars.", "one billion dollars", 10**9, "USD"),
        ("A dozen firms left.", "A dozen", 12, "firms"),
        ("Two-thirds of them left.", "Two-thirds", "66.7", "%"),
        ("It fixed four critical flaws.", "four", 4, "flaws"),
        ("About 700 marched to the square.", "700", 700, ""),
        ("It shut for three more days.", "three", 3, "days"),
        ("He got twelve and a half years.", "twelve and a half", "12.5", "years"),
        ("Profit doubled.", "doubled", 2, "times"),
        ("營收新台幣1兆2,703億8千萬元。", "新台幣1兆2,703億8千萬元", 1_270_380_000_000, "TWD"),
        ("加碼1000億美元。", "1000億美元", 10**11, "USD"),
        ("罰款3.5萬元。", "3.5萬元", 35_000, "元"),
        ("月薪2萬5。", "2萬5", 25_000, ""),
        ("約有三百二十人到場。", "三百二十", 320, "人"),
        ("造成兩人受傷。", "兩", 2, "人"),
        ("上漲百分之三十。", "百分之三十", 30, "%"),
        ("支持度達6成5。", "6成5", 65, "%"),
        ("跌幅約５％。", "５％", 5, "%"),
        ("加上兩人受傷。", "兩", 2, "人"),
    ],
)
def test_a_quantity_is_read_with_its_value_and_unit(sentence, written, value, unit):
    [found] = quantities.find(sentence)
    assert (found.text, found.value, found.unit) == (written, Decimal(value), unit)


@pytest.mark.parametrize(
    "sentence",
    [
        "GPT-4 runs on the H100 and Android 14.",
        "The proxy speaks HTTP/3 and runs on OS/2.",
        "The iPhone 15 Pro has 5G and films in 4K.",
        "It is one of the first, and no one minds.",
        "A zero-day beat two-factor login.",
        "They met on Nov. 17, 2023 at 10:30 am.",
        "It was founded in 2015.",
        "Version 1.2.3 is at https://example.org/42.",
        "大家一起來，千萬別錯過，十分重要。",
        "三星與統一在萬華設點，兩岸關注。",
        "今（16）日下午3時，也就是2026年7月16日星期四。",
    ],
)
def test_names_dates_and_figures_of_speech_are_prose(sentence):
    assert quantities.find(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "written"),
    [("Tens of thousands marched.", "Tens of thousands"), ("創造數萬個工作。", "數萬")],
)
def test_a_vague_amount_has_a_magnitude_and_is_no_quantity(sentence, written):
    [found] = quantities.find_vague(sentence)
    assert (found.text, found.magnitude, quantities.find(sentence)) == (written, 10_000, [])


PIECES = (
    "0 1 25 2023 , . $ % - / : one half a ſix million 萬 億 三 十 點 分之 成 月 日 May Orbix 。 ² ٣"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n"])).map("".join) | st.text())
def test_every_reader_returns_true_places_in_any_text(text):
    readers = (quantities.find, dates.find, names.find, sentences.split, statements.in_wording)
    for read in (*readers, statements.quantities_in):
        assert all(text[span.start : span.end] == span.text for span in read(text))
