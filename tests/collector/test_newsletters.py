"""What a newsletter becomes, in the layouts that senders use."""

import base64
import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalforge_collector.newsletters import letters, tracking
from signalforge_collector.sources import imap
from signalforge_collector.web.client import Web
from signalforge_shared.config.collector import CollectorSettings
from tests.support.items import NOON
from tests.support.mail import mail

STORIES = [
    ("Skarv orders two electric ferries", "https://paper.example/ferries", "They arrive in May."),
    ("State-sponsored hackers hit a port", "https://wire.example/p?id=7", "Cranes stood still."),
    ("How to unsubscribe from port alerts", "https://sea.example/alerts", "It takes a minute."),
]
AD = {"title": "Ship faster with Acme Cloud", "url": "https://acme.example/", "blurb": "Try Acme."}
TOP = (
    '<div style="display:none">Preview text</div><p><a href="https://brief.example/v">'
    "View this email in your browser</a></p><h1>Harbour Brief</h1><p>Good morning.</p>"
)
BOTTOM = (
    '<p>See you tomorrow.</p><p>Had enough? <a href="https://brief.example/u">Unsubscribe</a></p>'
    "<p>1 Quay Street, Port Ansel</p>"
)
CARD = '<table><tr><td><a href="{url}"><b>{title}</b></a><br><br>{blurb}</td></tr></table>'
FLAT = '<h3><a href="{url}">{title}</a></h3><p>{blurb}</p>'
PARAGRAPH = (
    '<p>The harbour has long resisted change, as <a href="https://paper.example/old">one report on '
    "its cranes</a> showed, and the reasons are worth a closer look than they have had.</p>"
)
ARTICLE = "https://paper.example/ferries?id=7"


def laid_out(layout, stories=STORIES):
    def linked(blurb, url):
        opening, _, last_word = blurb.rpartition(" ")
        return f'{opening} <a href="{url}">{last_word}</a>'

    return [
        layout.format(title=title, url=url, blurb=blurb, linked=linked(blurb, url))
        for title, url, blurb in stories
    ]


async def read(body, web=None, **options):
    found = await imap.entries(letters.read(mail("Monday", body, **options)), NOON, web)
    return [(entry.title.raw, entry.url, entry.text.raw) for entry in found]


@pytest.mark.parametrize(
    "layout",
    [
        CARD,
        FLAT,
        '<p>▶ <a href="{url}">{title}</a> — {blurb}</p>',
        '<ul><li><a href="{url}">{title} (4 minute read)</a>: {blurb}</li></ul>',
        '<a href="{url}"><h2>{title}</h2><p>{blurb}</p></a>',
        '<h2>1. {title}</h2><p>{blurb}</p><p><a href="{url}"><b>Read the full story</b></a> →</p>',
        '<h2>Ports</h2><div style="font-weight:700">{title}</div><p>{linked}</p>',
        '<p><a href="{url}">{title}</a> {blurb}</p>',
        '<h3>{title}</h3><p>{blurb} <a href="{url}">Read more</a> →</p>',
    ],
)
async def test_a_digest_becomes_its_stories(layout):
    assert await read(TOP + "".join(laid_out(layout)) + BOTTOM) == STORIES


@pytest.mark.parametrize(
    "layout",
    [
        '<ul><li>{title}. {blurb} <a href="{url}">Link</a></li></ul>',
        '<p>{title}. {blurb} (<a href="{url}">Courier</a>)</p>',
    ],
)
async def test_a_story_without_a_title_takes_its_first_sentence(layout):
    assert await read(TOP + "".join(laid_out(layout, STORIES[:2])) + BOTTOM) == STORIES[:2]


@pytest.mark.parametrize(
    "layout",
    [
        "{title}\n{url}\n{blurb}",
        "* {title} <{url}>\n\n{blurb}",
        "{title}\n\n{blurb}\n\n{url}",
        "* [{title}]({url}) - {blurb}",
    ],
)
async def test_a_digest_in_plain_text_does_too(layout):
    parts = ["Good morning.", *laid_out(layout), "-----\nTo unsubscribe, go to https://b.example/u"]
    assert await read("\n\n".join(parts), kind="plain") == STORIES


async def test_a_chinese_digest_in_big5_is_read():
    stories = [(f"渡輪票價第{n}次調漲", f"https://報.example/{n}", "明年起實施。") for n in (1, 2)]
    advert = "<p>【廣告】<a href='https://acme.example/'>雲端服務限時優惠中</a></p>"
    assert await read(advert + "".join(laid_out(FLAT, stories)), charset="big5") == stories


@pytest.mark.parametrize(
    "advert",
    [
        CARD.replace("{title}", "{title} (Sponsor)"),
        FLAT.replace("{title}", "Sponsored: {title}"),
        FLAT.replace("<a ", '<a rel="sponsored" '),
        f"<p>SPONSORED</p>{FLAT}",
        f"<h4>Together with Acme</h4>{FLAT}<p>More of the pitch, <a href='{{url}}'>here</a>.</p>",
        f"<div>{FLAT}<p>Acme <span>sponsor</span></p></div>",
        "<div><p>A message from our sponsor</p><p>{blurb}</p><a href='{url}'>Start today</a></div>",
        "<p>This issue is brought to you by <a href='{url}'>Acme</a>, the cloud for people who ship.</p>",
        "<p>Presented by Acme</p>",
        f'<div class="block sponsor-slot">{FLAT}</div>',
        FLAT.replace("</a>", "</a> <span>Sponsor</span>"),
        "<p>Thanks to our sponsor Acme for this issue. <a href='{url}'>{blurb}</a></p>",
    ],
)
async def test_a_sponsor_is_removed_and_its_neighbours_are_not(advert):
    first, *rest = laid_out(FLAT)
    assert await read(TOP + first + advert.format(**AD) + "".join(rest) + BOTTOM) == STORIES


async def test_an_essay_is_one_entry_without_its_sponsor_or_its_footer():
    section = f"<h2>The cranes of Port Ansel</h2>{PARAGRAPH * 3}"
    advert = "<p>Advertisement</p><p>Try <a href='https://acme.example/'>Acme</a> today.</p>"
    reading = "".join(laid_out('<li><a href="{url}">{title}</a></li>'))
    body = TOP + section + advert + section * 2 + reading + BOTTOM
    headers = {"Archived-At": "<https://brief.example/p/cranes?utm_medium=email>"}
    ((title, url, text),) = await read(body, headers=headers)
    assert (title, url) == ("Monday", "https://brief.example/p/cranes")
    assert text.count("The harbour has long resisted change, as one report") == 9
    assert not [word for word in ("Acme", "Preview", "browser", "Quay") if word in text]


def encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


@pytest.mark.parametrize(
    "link",
    [
        f"{ARTICLE}&utm_source=brief&mc_eid=0a1b2c&who=pat%40example.org",
        "https://t.example/CL0/https:%2F%2Fpaper.example%2Fferries%3Fid=7/1/0100018f/abc=",
        "https://t.example/click?n=1&url=https%3A%2F%2Fpaper.example%2Fferries%3Fid%3D7",
        f"https://t.example/k2u/7qh/{encoded(ARTICLE)}",
        f"https://t.example/redirect/2/{encoded(json.dumps({'e': ARTICLE, 'u': 5}))}.signature",
    ],
)
async def test_an_address_within_a_tracker_is_found_without_asking(link):
    assert await tracking.destinations(None, [link], [link]) == {link: ARTICLE}


async def test_only_a_storys_tracker_is_asked_and_a_dead_one_leaves_no_link():
    asked = []

    def answer(request):
        asked.append(request.url.path)
        onward = {"/link/0": "/link/again", "/link/again": f"{ARTICLE}&utm_source=brief"}
        headers = {"location": onward[request.url.path]} if request.url.path in onward else {}
        return httpx.Response(
            302 if headers else 404, headers=headers, stream=httpx.ByteStream(b"")
        )

    async def resolver(host):
        return ["93.184.216.34"]

    web = Web(CollectorSettings(), transport=httpx.MockTransport(answer), resolver=resolver)
    tracked = [(t, f"https://t.example/link/{n}", b) for n, (t, _, b) in enumerate(STORIES[:2])]
    leave = '<h3><a href="https://t.example/link/leave">I no longer want these mails</a></h3>'
    headers = {"List-Unsubscribe": "<mailto:u@brief.example>, <https://t.example/link/leave>"}
    found = await read("".join(laid_out(FLAT, tracked)) + leave, web, headers=headers)
    assert [url for _, url, _ in found] == [ARTICLE, ""]
    assert sorted(asked) == ["/link/0", "/link/1", "/link/again"]


async def test_a_link_in_mail_never_reaches_a_local_address(server, web):
    link = f"{server.url}/link/1"
    assert await tracking.destinations(web, [link], [link]) == {link: ""}
    assert not server.requests


FRAGMENTS = [*laid_out(FLAT), "<p>Sponsored</p>", "<p>Acme sponsor</p>", "<hr>", "<div>", "</div>"]
FRAGMENTS += [
    "<b>",
    "<li>",
    "<a href='http://['>",
    "<b> </b>",
    "•",
    "\n\n",
    "https://a.example/",
    BOTTOM,
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12), st.sampled_from(["html", "plain"]))
def test_any_jumble_is_read_and_gives_only_its_own_links(fragments, kind):
    letter = letters.read(mail("Jumble", "".join(fragments), kind=kind))
    assert {story.link for story in letter.stories} <= set(letter.links)
