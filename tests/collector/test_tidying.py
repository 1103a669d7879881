"""What publishing software adds to entries, and what it leaves unsaid."""

import pytest

from signalforge_collector.feeds import tidying
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.text import statements
from tests.collector.test_feed_reading import read

TITLE, NEWS = "Ferry strikes pier", "The harbour is shut."


def tidied(*entries, site="Ansel Courier"):
    listed = [{"title": TITLE, "link": "https://paper.example/1"} | each for each in entries]
    return tidying.entries_of(read(rss(listed, site)))


@pytest.mark.parametrize(
    "footer",
    [
        "The post {} appeared first on {}.",
        "L’article {} est apparu en premier sur {}.",
        "{} yazısı ilk önce {} üzerinde ortaya çıktı.",
        "Сообщение {} появились сначала на {}.",
        "投稿 {} は {} に最初に表示されました。",
        "這篇文章 {} 最早出現於 {}。",
    ],
)
def test_a_footer_that_names_the_entry_and_the_site_is_removed(footer):
    text = f"<p>{NEWS}</p><p>{footer.format(f'<a>{TITLE}</a>', 'Ansel Courier')}</p>"
    assert tidied({"description": text})[0].text.raw == NEWS


@pytest.mark.parametrize(
    "footer",
    [
        "<p>{}Ferry strikes pier</a> yazısı ilk önce Kurye üzerinde ortaya çıktı.</p>",
        "<p>Artikkeli {}„Ferry“ strikes pier</a> julkaistiin ensimmäisen kerran Kuriiri.</p>",
        "<p>Lire la suite sur {}Le Courrier</a>.</p>",
        " Der Beitrag {}Ferry strikes pier</a> erschien zuerst auf Ansel Courier.",
        " {}Weiterlesen →</a>",
    ],
)
def test_a_closing_sentence_that_links_to_its_own_entry_is_removed(footer):
    link = '<a href="https://paper.example/1?utm_source=rss">'
    assert tidied({"description": NEWS + footer.format(link)})[0].text.raw == NEWS


@pytest.mark.parametrize("site", ["Radblatt", "Radblatt - Nachrichten", "Politik | Radblatt"])
@pytest.mark.parametrize("title", ["Neuer Radweg", "Wer zahlt? Der Radweg wird 2027 gebaut"])
@pytest.mark.parametrize("layout", ["<p>{}</p><p>{}</p>", "{} {}"])
def test_a_single_entry_loses_its_footer(site, title, layout):
    news = "Die Strecke ist 14 Kilometer lang."
    text = layout.format(news, f"Der Beitrag {title} erschien zuerst auf Radblatt.")
    assert tidied({"title": title, "description": text}, site=site)[0].text.raw == news


def test_a_sites_name_may_have_stops_and_digits():
    site = "St. Ansel 24 Inc."
    text = f"{NEWS} Der Beitrag {TITLE} erschien zuerst auf {site}."
    assert tidied({"description": text}, site=site)[0].text.raw == NEWS


def test_a_sentence_that_ends_most_entries_may_have_each_ones_title():
    footer = "Der Beitrag Weg {} erschien zuerst auf Radblatt."
    listed = [{"title": f"Weg {n}", "description": f"News {n}. {footer.format(n)}"} for n in "123"]
    assert [entry.text.raw for entry in tidied(*listed)] == ["News 1.", "News 2.", "News 3."]


@pytest.mark.parametrize("layout", ["<p>{}</p><p>{}</p>", "<p>{} {}</p>"])
@pytest.mark.parametrize(
    ("title", "ending"),
    [
        ("Atlas", "Acme will release Atlas on Friday for $20 a month."),
        ("Atlas", "The new Atlas is sold by Acme."),
        ("Atlas Pro Max", "Atlas Pro Max is the new robot from Acme."),
        ("Atlas Pro", "The new Atlas Pro costs $20 at Acme."),
        ("Atlas", "We will release {}Atlas</a> on Friday."),
        ("Results", "Our {}annual report</a> shows a loss of $4 million."),
        ("Results", "The loss is set out in our {}annual report</a>."),
    ],
)
def test_news_may_name_its_entry_and_link_to_it(layout, title, ending):
    text = layout.format(NEWS, ending.format('<a href="https://paper.example/1">'))
    (entry,) = tidied({"title": title, "description": text}, site="Acme")
    assert entry.text.raw.endswith(ending.format("").replace("</a>", ""))


def test_a_sentence_that_ends_most_entries_is_removed():
    entries = tidied(*({"description": f"News {n}. Steun ons met 5 euro."} for n in range(3)))
    assert [entry.text.raw for entry in entries] == ["News 0.", "News 1.", "News 2."]


@pytest.mark.parametrize("target", ["/1#damage", "/12"])
def test_a_sentence_that_links_elsewhere_stays(target):
    text = f'{NEWS} It has <a href="https://paper.example{target}">a crack</a>.'
    assert tidied({"description": text})[0].text.raw == f"{NEWS} It has a crack."


def test_lines_that_end_most_entries_are_removed():
    footer = "<p>Abonneer je op de nieuwsbrief.</p><p>Steun ons met 5 euro.</p>"
    entries = tidied(*({"description": f"<p>News {n}.</p>{footer}"} for n in range(3)))
    assert [entry.text.raw for entry in entries] == ["News 0.", "News 1.", "News 2."]


@pytest.mark.parametrize(
    "texts",
    [
        ["Bug fixes."] * 3,
        ["One.\nNobody was hurt.", "Two.\nNobody was hurt."],
        [f"{NEWS}\nThe captain spoke to the Ansel Courier."],
    ],
    ids=["all of the text", "by chance", "names the site"],
)
def test_news_is_not_taken_for_a_footer(texts):
    entries = tidied(*({"description": text} for text in texts))
    assert [entry.text.raw for entry in entries] == texts


@pytest.mark.parametrize(
    ("link", "title", "told"),
    [
        ("/org/quill/releases/tag/v2.4.0", "v2.4.0", "org/quill v2.4.0 is released"),
        ("/org/quill/-/tags/2.4", "2.4: Faster locks", "org/quill 2.4: Faster locks"),
        ("/org/quill/releases/tag/v2.4.0", "Quill 2.4.0", "Quill 2.4.0"),
        ("/changes/240", "Version 2.4", "Quill: Version 2.4"),
        ("/changes/240", "2.4.0 (LTS)", "Quill: 2.4.0 (LTS)"),
        ("/changes/240", "2026.5.10", "Quill: 2026.5.10"),
        ("/changes/240", "2.4.10: Locks work faster", "Quill: 2.4.10: Locks work faster"),
    ],
)
def test_a_release_names_its_project(link, title, told):
    (entry,) = tidied({"link": link, "title": title}, site="Quill")
    assert (entry.title.raw, entry.firsthand) == (told, True)


@pytest.mark.parametrize(
    "title",
    [
        "2.4 million lose power",
        "10.5.2026: Council closes bridge",
        "10.05.2026",
        "10.5.26 Council closes bridge",
        "2026.5.10 市議會封閉舊橋",
    ],
)
def test_a_headline_that_opens_with_a_number_or_a_date_is_no_release(title):
    (entry,) = tidied({"title": title, "pubDate": "Sun, 10 May 2026 09:00:00 GMT"})
    assert (entry.title.raw, entry.firsthand) == (title, False)


@pytest.mark.parametrize(
    ("ending", "source", "kept"),
    [
        (" - Skarvposten", "", False),
        (" – Skarvposten", "", False),
        (" - The Paper", "", False),
        (" - Kystavisen", "Kystavisen", False),
        (" - Harbour Master", "", True),
    ],
)
def test_a_title_loses_only_its_outlets_name(ending, source, kept):
    (entry,) = tidied({"title": TITLE + ending, "source": source}, site="Skarvposten | Local")
    assert statements.headline(entry.title.raw).text == TITLE + ending * kept


def test_a_subreddits_entry_is_the_article_with_its_thread():
    thread = "https://www.reddit.com/r/boats/comments/1/ferry/"
    text = 'submitted by /u/pat <a href="https://paper.example/1?a=1&amp;b=2">[link]</a>'
    (entry,) = tidied({"link": thread, "description": text})
    assert (entry.url, entry.text.raw) == ("https://paper.example/1?a=1&b=2", "")
    assert entry.discussions == (thread,) and entry.secondhand
