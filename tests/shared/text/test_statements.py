import pytest

from signalforge_shared.text import sentences, statements

TITLE = "Orbix recalls its home battery"
NEWS = "The cells can overheat while charging."


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Voss joined Orbix Inc. in the U.S. on Nov. 3.", "She left."],
        ["It is sold in the U.S.", "The price is $3.50."],
        ["“Is it safe?” he asked.", "“It is.”", "Nobody agreed."],
        ["他說：「不會停產。我們有信心。」", "股價上漲！", "後續待觀察"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert [sentence.text for sentence in sentences.split(" ".join(expected))] == expected


@pytest.mark.parametrize(
    "text",
    [
        f"{NEWS} Article URL: https://example.org/a Points: 102 # Comments: 7",
        f"{NEWS} Owners should … The post {TITLE} appeared first on Volt Daily .",
        f"{NEWS} Owners are asked to unplug the Read more...",
        f"{NEWS} Owners are asked to unplug the batt",
        f"{NEWS} Owners are asked to […]",
        f'{NEWS} Owners can <a href="https://example.org/',
        f"{NEWS} Subscribe to our newsletter for more.",
        f"{NEWS} submitted by /u/someone [link] [comments]",
        f"{TITLE}. {NEWS}",
        f"By Ida Marsh {NEWS}",
        f"OSLO, Nov 17 (Reuters) - {NEWS}",
        f"A battery on a wall. | Photo by Ida Marsh / Getty Images {NEWS}",
        f"A battery on a wall in Oslo. (Ida Marsh/AP Photo)\n{NEWS}",
        f"A battery on a wall. | Ida Marsh {NEWS}",
        f"Illustration: The Courier {NEWS}",
        f"Image: Orbix Energy Systems {NEWS}",
        f"Ida Marsh / The Courier {NEWS}",
        f"Ida Marsh / Harbour Science {NEWS}",
        f"A battery on a wall. Deposit Photos {NEWS}",
        f"Image: Ida Marsh / Magnum Trust / World Press Photo Foundation {NEWS}",
        f"<p>{NEWS}</p>",
        f"{NEWS} Der Beitrag {TITLE} erschien zuerst auf Volt Daily.",
        f"{NEWS}\nLa entrada {TITLE} se publicó primero en Volt Daily.\n",
    ],
)
def test_only_the_news_is_a_statement(text):
    assert [statement.text for statement in statements.of(TITLE, text)] == [NEWS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("（中央社記者林小雨台北14日電）電池充電時可能過熱。", ["電池充電時可能過熱。"]),
        ("電池充電時可能過熱。 《詳全文...》", ["電池充電時可能過熱。"]),
        ("電池充電時可能過熱，業者呼籲消費者...…", []),
        ("歐比召回家用電池 海角新聞網", []),
    ],
)
def test_chinese_wrapping_is_not_a_statement(text, expected):
    assert [statement.text for statement in statements.of("歐比召回家用電池", text)] == expected


@pytest.mark.parametrize(
    ("credit", "news"),
    [
        ("Photo by Ida Marsh | The Courier", "NRK reports that cells overheat."),
        ("Image: Orbix Energy", "Orbix Energy’s cells can overheat."),
        ("Orbix Energy", "The cells can overheat."),
        ("Image: Orbix", "Oslo’s No. 1 battery can overheat."),
        ("Image: Orbix", "Owners should unplug the cells."),
        ("Photo by Ida Marsh/Bloomberg via Getty Images", "Getty has sued the maker."),
        ("A cell on a wall. Ida Marsh/Anadolu via Getty Images", "Orbix Energy is recalling it."),
        ("Shutterstock", "Owners should unplug the cells."),
    ],
)
def test_a_credit_ends_where_the_sentence_begins(credit, news):
    assert [each.text for each in statements.of(TITLE, f"{credit} {news}")] == [news]


@pytest.mark.parametrize("credit", ["Image: Ida Marsh", "Ida Marsh / Harbour Science"])
def test_a_sentence_that_cannot_be_told_from_its_credit_is_left_out(credit):
    said = statements.of(TITLE, f"{credit} Volt Cells can melt. {NEWS}")
    assert [each.text for each in said] == [NEWS]


@pytest.mark.parametrize(
    "text",
    [
        "Getty Images has sued the maker.",
        "Getty Images CEO Ida Marsh has resigned.",
        "Orbix and Getty Images Holdings have agreed to merge.",
        "Writer / director Ida Marsh has a new film.",
    ],
)
def test_news_of_a_picture_agency_is_no_credit(text):
    assert [each.text for each in statements.of(TITLE, text)] == [text]


@pytest.mark.parametrize(
    "text", ["Write <button>Save</button> instead of a div.", "The <br> element is no spacer."]
)
def test_a_sentence_may_speak_of_a_tag(text):
    assert [each.text for each in statements.of(TITLE, text)] == [text]


@pytest.mark.parametrize(
    "title",
    [
        "(Mis)understanding the home battery",
        "(Almost) Everything about home batteries",
        "[Re]building the home battery",
        "(AI)ming for a better battery",
        f"{TITLE} - Unplug It Now",
        f"{TITLE} - Ofgem",
        f"{TITLE} - NATO",
        "（不）安全的家用電池為何還在賣",
        "Ferries resume on Oslo - Kiel",
        "歐比家用電池開賣 台北 - 東京",
        "Amazon buys a wine seller - Wine.com",
        "Inflation is back - Bad News",
        "The launch was put off - Three Times",
        "央行宣布升息半碼抗通膨 - 最新財報",
        "颱風今晚登陸東部海岸 - 陸上警報",
        "(NOT) A drill for the harbour",
        "[Almost] Everything about home batteries",
        "（前）總統出席活動並發表演說",
        "(準)總統出席活動並發表演說",
    ],
)
def test_a_headline_keeps_its_own_brackets_and_dashes(title):
    assert statements.headline(title).text == title


def test_a_short_summary_needs_no_full_stop():
    assert statements.of(TITLE, NEWS[:-1])


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (f"{TITLE} - Volt Daily", TITLE),
        *(
            (f"{TITLE} - {outlet}", TITLE)
            for outlet in ("Reuters", "The New York Times", "The Times", "US News", "Investing.com")
        ),
        ("（影）歐比召回家用電池 - 自由時報", "歐比召回家用電池"),
        (f"(Updated) [Video] {TITLE} - volt.com", TITLE),
        (f"EXCLUSIVE: {TITLE} | Ida Marsh", TITLE),
        (f"{TITLE} - sources", f"{TITLE} - sources"),
        ("Orbix ships on Xbox Series X|S", "Orbix ships on Xbox Series X|S"),
        ("快訊》歐比召回家用電池 | 林小雨 | 財經", "歐比召回家用電池"),
        ("獨／歐比召回家用電池- 生活", "歐比召回家用電池"),
        ("7／19起歐比召回家用電池", "7／19起歐比召回家用電池"),
    ],
)
def test_a_headline_has_no_section_or_outlet(title, expected):
    assert statements.headline(title).text == expected


def test_facts_are_cut_as_far_as_an_editor_can_read():
    wording = TITLE + "".join(f"\nThe shop sold {n} cells." for n in range(1000, 1900))
    found = statements.quantities_in(wording)
    assert [each.value for each in found] == list(range(1000, 1000 + len(found)))
    assert abs(found[-1].start - statements.QUOTABLE) < 30


def test_facts_come_from_the_headline_and_statements_alone():
    wording = "Orbix recalls 900 batteries\nRefunds are $40 each. Points: 102"
    assert [each.text for each in statements.quantities_in(wording)] == ["900", "$40"]
