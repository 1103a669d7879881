"""Ordinary feeds that are easy to read wrongly."""

import contextlib
import datetime
import email.utils
import json
import zoneinfo
from xml.sax.saxutils import escape

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalforge_collector import markup
from signalforge_collector.failures import SourceError
from signalforge_collector.feeds import dates, decoding, documents, opml
from signalforge_collector.web.replies import Reply
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.config.sources import FeedSettings
from signalforge_shared.errors import BadInputError

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def read(body, content_type=None, zone=datetime.UTC):
    headers = httpx.Headers({"content-type": content_type} if content_type else {})
    body = body.encode() if isinstance(body, str) else body
    return documents.read(Reply(200, headers, body, "https://paper.example/news/feed"), zone)


def one(elements, declared="UTF-8"):
    item = f"<item><link>https://paper.example/1</link>{elements}</item>"
    return f'<?xml version="1.0" encoding="{declared}"?><rss><channel>{item}</channel></rss>'


@pytest.mark.parametrize(
    ("title", "declared", "actual", "content_type"),
    [
        ("港口的碁盤售價€", "Big5", "cp950", "application/xml"),
        ("Ferry “sold”", "UTF-8", "utf-8", None),
        ("Fähre in Köln", "ISO-8859-1", "latin-1", "text/xml"),
        ("Паром продан", "windows-1251", "cp1251", "text/xml"),
        ("Паром продан", "windows-1251", "cp1251", "text/xml; charset=utf-8"),
        ("Паром продан", "", "koi8-r", "text/xml; charset=koi8-r"),
        ("Ferry “sold”", "ISO-8859-1", "utf-8", "text/xml; charset=ISO-8859-1"),
        ("Fähre in Köln", "UTF-16", "utf-16", None),
        ("港口的渡輪今天停航", "", "big5", None),
    ],
)
def test_encodings(title, declared, actual, content_type):
    feed = read(one(f"<title>{title}</title>", declared).encode(actual), content_type)
    assert feed.entries[0].title.raw == title


def test_a_page_declares_its_own_encoding():
    page = '<html><meta charset="gb2312"><p>渡轮停航</p>'
    assert decoding.decode(page.encode("gb2312"), "text/html") == page


@pytest.mark.parametrize("flaw", ["\ufeff{}", "\n\n{}", "Warning: no cache\n{}"])
def test_what_precedes_the_declaration_is_ignored(flaw):
    assert len(read(flaw.format(one("<title>Ferry</title>"))).entries) == 1


@pytest.mark.parametrize("flaw", ["Salt & pepper", "A \x0b tab", "<b>Unclosed"])
def test_one_flaw_does_not_cost_the_other_entries(flaw):
    body = rss({"title": name, "guid": name} for name in ("First", "FLAW", "Last"))
    entries = read(body.replace("<title>FLAW", f"<title>{flaw}")).entries
    assert {"First", "Last"} <= {entry.title.raw for entry in entries}


@pytest.mark.parametrize(
    ("written", "zone", "utc"),
    [
        ("Mon, 01 Jan 2024 00:30:00 +0200", "UTC", "2023-12-31 22:30"),
        ("Di, 03 Okt 2023 08:00:00 +0000", "UTC", "2023-10-03 08:00"),
        ("3 okt 2023 08:00", "UTC", "2023-10-03 08:00"),
        ("10/27/2023 8:28 PM", "UTC", "2023-10-27 20:28"),
        ("10/27/2023 8:28 PM", "Asia/Taipei", "2023-10-27 12:28"),
        ("03.10.2023 08:00", "UTC", "2023-10-03 08:00"),
        ("mar, 03 oct 2023 08:00:00 GMT+2", "UTC", "2023-10-03 06:00"),
        ("Вт, 03 окт 2023 08:00:00 +0300", "UTC", "2023-10-03 05:00"),
        ("週二, 03 10月 2023 08:00:00 +0800", "UTC", "2023-10-03 00:00"),
        ("Tue, 03 Oct 2023 08:00:00 -0000", "Asia/Taipei", "2023-10-03 08:00"),
        ("Tue, 03 Oct 2023 08:00:00 NZDT", "UTC", "2023-10-02 19:00"),
        ("Tue, 03 Oct 2023 08:00:00 WIB", "UTC", "2023-10-03 01:00"),
        ("Tue, 03 Oct 2023 08:00:00 IST", "UTC", "2023-10-03 02:30"),
        ("Tue, 03 Oct 2023 08:00:00 IST", "Europe/Dublin", "2023-10-03 07:00"),
        ("Tue, 03 Oct 2023 08:00:00 CST", "Asia/Taipei", "2023-10-03 00:00"),
        ("2023-10-03 08:00:00 +0800 CST", "America/Chicago", "2023-10-03 00:00"),
        ("Tue, 03 Oct 2023 08:00:00 EDT", "Asia/Taipei", "2023-10-03 12:00"),
    ],
)
def test_dates(written, zone, utc):
    feed = read(one(f"<title>F</title><pubDate>{written}</pubDate>"), zone=zoneinfo.ZoneInfo(zone))
    assert f"{feed.entries[0].published.astimezone(datetime.UTC):%Y-%m-%d %H:%M}" == utc


@pytest.mark.parametrize(
    ("host", "channel", "hour"),
    [
        ("paper.example", "<language>en-US</language>", 14),
        ("paper.example", "<language>zh-TW</language>", 0),
        ("paper.example", "<language>en-tw</language>", 0),
        ("paper.example", "<title>海角新聞</title>", 0),
        ("paper.example.tw", "<language>en-US</language>", 0),
    ],
)
def test_an_abbreviation_means_what_it_does_where_the_feed_is_from(host, channel, hour):
    body = one("<pubDate>Tue, 03 Jan 2023 08:00:00 CST</pubDate>").replace(
        "<item>", f"{channel}<item>"
    )
    feed = documents.read(Reply(200, httpx.Headers(), body.encode(), f"https://{host}/feed"))
    assert feed.entries[0].published == datetime.datetime(2023, 1, 3, hour, tzinfo=datetime.UTC)


@pytest.mark.parametrize("written", ["2 hours ago", "3 October", "2023-02-30", "0000-00-00"])
def test_a_date_is_never_guessed(written):
    assert dates.read(written) is None


@pytest.mark.parametrize(
    "other",
    [
        '<link href="gemini://paper.example/1"/>',
        '<link type="application/activity+json" href="/1.json"/>',
        '<link type="application/pdf" href="/1.pdf"/>',
        '<link rel="replies" type="text/html" href="/1/comments"/>',
    ],
)
def test_of_several_links_the_web_page_is_taken(other):
    entry = f'<entry><id>1</id>{other}<link href="/1"/>{other}</entry>'
    feed = read(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    assert feed.entries[0].url == "https://paper.example/1"


def test_plain_text_keeps_the_tags_that_it_names():
    title, text = "On <br> and <b>bold</b>", "Write <button>Go</button>.\nNo <br> here."
    atom = (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="text">{escape(title)}</title>'
        f'<content type="text">{escape(text)}</content></entry></feed>'
    )
    for body in (atom, json.dumps({"items": [{"title": title, "content_text": text}]})):
        (entry,) = read(body).entries
        assert (entry.title.raw, entry.text.raw) == (title, text)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Ansel&amp;#39;s ferry", "Ansel's ferry"),
        ("<![CDATA[Ansel&#8217;s ferry]]>", "Ansel\u2019s ferry"),
        ('<a href="/1">Ferry sold</a>', "Ferry sold"),
    ],
)
def test_titles(written, title):
    assert read(one(f"<title>{written}</title>")).entries[0].title.raw == title


@pytest.mark.parametrize("ending", ["", "]]&gt;", "R&D", "&nbsp;x", "&#233;&amp;lt;", "港’s"])
def test_a_long_text_reads_as_a_short_one_does(ending):
    line = "&lt;p&gt;Salt &amp;amp; pepper.&lt;/p&gt;"
    short, long = (
        read(one(f"<description>{line * count}{ending}</description>")).entries[0].text.raw
        for count in (1, 100)
    )
    assert long == "Salt & pepper.\n" * 99 + short


@pytest.mark.parametrize(
    "entry",
    [
        "<rss><channel><item><description>\n<![CDATA[{}]]>\n</description></item></channel></rss>",
        '<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><item><description>'
        "Salt</description><content:encoded><![CDATA[{}]]></content:encoded></item></channel></rss>",
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><content type="html"><![CDATA[{}]]>'
        "</content></entry></feed>",
    ],
)
@pytest.mark.parametrize("line", ["Salt [1] & 胡椒.", "Salt and pepper."])
def test_a_long_text_comes_through_whole(entry, line):
    (found,) = read(entry.format(f"<p>{line}</p>" * 200)).entries
    assert found.text.raw.split("\n") == [line] * 200


def test_atom_and_json_feed():
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>Ferry</title>'
        '<link href="/1"/><content type="html">&lt;p&gt;Sold.&lt;/p&gt;</content></entry></feed>'
    )
    item = {"id": 1, "url": "/1", "title": "Ferry", "content_html": "<p>Sold.</p>"}
    for body in (
        atom,
        json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [item]}),
    ):
        (entry,) = read(body).entries
        assert (entry.url, entry.title.raw, entry.text.raw) == (
            "https://paper.example/1",
            "Ferry",
            "Sold.",
        )


def test_every_outline_with_an_address_is_a_feed():
    found = opml.read(
        b'<opml><body><outline title="A"><outline text="B">'
        b'<outline title="R&D" xmlUrl="https://a.example/?x=1&copy=2"/></outline></outline>'
        b'<outline text="Lost" type="rss"/></body></opml>'
    )
    assert found.feeds == [
        FeedSettings(url="https://a.example/?x=1&copy=2", name="R&D", folder="A/B")
    ]
    assert found.skipped == ["line 1: Lost has no xmlUrl"]


@seeded
@given(st.integers(0, 300), st.integers(0, 30), st.binary(max_size=30), st.booleans())
def test_a_damaged_feed_is_read_or_refused_in_words(at, length, noise, as_json):
    entry = {"title": "Ferry", "link": "/1", "pubDate": "1 May 2024", "description": "<p>Sold</p>"}
    item = {"id": "1", "url": "/1", "title": "Ferry", "date_published": "2024-05-01T00:00:00Z"}
    whole = (json.dumps({"items": [item]}) if as_json else rss([entry] * 2)).encode()
    with contextlib.suppress(SourceError):
        for each in read(whole[:at] + noise + whole[at + length :]).entries:
            assert "\0" not in each.title.raw + each.text.raw


@seeded
@given(st.integers(8 * 10**8, 28 * 10**8), st.integers(-48, 56))
def test_a_written_date_reads_back(seconds, quarters):
    zone = datetime.timezone(datetime.timedelta(minutes=15 * quarters))
    moment = datetime.datetime.fromtimestamp(seconds, zone)
    assert (
        dates.read(email.utils.format_datetime(moment)) == dates.read(moment.isoformat()) == moment
    )


@seeded
@given(st.text(max_size=60))
def test_any_text_is_a_date_with_a_zone_or_none_and_storable(text):
    found = dates.read(text)
    assert found is None or found.tzinfo
    assert "\0" not in markup.from_html(text).raw + markup.from_markdown(text).raw


@seeded
@given(
    st.lists(st.from_regex(r"[a-zé港][a-z&\"']{0,6}[z港]", fullmatch=True), min_size=1, max_size=4)
)
def test_opml_reads_back(names):
    feeds = [
        FeedSettings(
            url=f"https://a.example/?n={n}&copy=1",
            name=f"{n}",
            folder=name.replace("&", "& ") + "x",
        )
        for n, name in enumerate(names)
    ]
    assert set(opml.read(opml.write(feeds).encode()).feeds) == set(feeds)


@seeded
@given(st.binary(max_size=80))
def test_damaged_opml_keeps_what_came_before(noise):
    with contextlib.suppress(BadInputError):
        assert opml.read(b'<opml><outline xmlUrl="https://a.example/"/>' + noise).feeds
