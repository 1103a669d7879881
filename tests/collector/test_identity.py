"""Which entries are one item, decided without a database."""

import datetime
from collections import Counter

import pytest

from signalforge_collector.entries import Entry
from signalforge_collector.feeds import tidying
from signalforge_collector.intake import marks, plan
from signalforge_lab.stand_ins.news import rss
from signalforge_shared.untrusted import Untrusted
from tests.collector.test_feed_reading import read

NOW = datetime.datetime(2030, 1, 1, tzinfo=datetime.UTC)
SITE = "https://paper.example"


class Home:
    def __init__(self):
        self.sighted, self.stored = {}, {}

    def take(self, *entries, source="feed"):
        planned = plan.Plan("", source, NOW, None, self.sighted, self.stored)
        planned.take(marks.mark(source, plan.usable(entries, Counter())))
        return planned

    @property
    def items(self):
        return [each.item for each in self.stored.values()]


def entry(link, title, text="", **more):
    return Entry(url=SITE + link, title=title, text=text, **more)


@pytest.mark.parametrize(
    ("first", "second", "other_source", "items"),
    [
        ("/view.php?cid=12", "/view.php?cid=13", False, 2),
        ("/log#v1", "/log#v2", False, 2),
        ("/log#v1", "/log#v2", True, 2),
        ("/log", "/log#v2", False, 2),
        ("/ferry", "/ferry#comments", True, 1),
        ("/ferry#atom-everything", "/ferry", True, 1),
        ("/ferry-strikes-the-pier#rss", "/ferry-strikes-the-pier#more-12", True, 1),
        ("/ferry?srsltid=1", "/ferry?_hsenc=2", True, 1),
    ],
)
def test_two_links_under_two_titles(first, second, other_source, items):
    home = Home()
    home.take(entry(first, "Ferry strikes pier"))
    home.take(entry(second, "Comet returns"), source="other" if other_source else "feed")
    assert [item.version for item in home.items] == [1] * items


def test_a_shared_link_to_one_of_a_pages_posts_joins_that_post():
    home = Home()
    home.take(entry("/log#v1", "One"), entry("/log#v2", "Two"))
    home.take(entry("/log#v2", "Look", secondhand=True, discussions=(SITE,)), source="forum")
    assert [item.discussions for item in home.items] == [(), (SITE,)]


def test_a_redirector_does_not_hide_the_publisher():
    home = Home()
    home.take(Entry(url=f"https://www.google.com/url?url={SITE}/ferry&ct=ga", title="Ferry"))
    assert [(item.url, item.publisher) for item in home.items] == [
        (f"{SITE}/ferry", "paper.example")
    ]


@pytest.mark.parametrize(("shared", "body"), [(False, ""), (True, "Forty were hurt.")])
def test_only_the_publishers_edit_outdates_the_full_text(shared, body):
    home = Home()
    home.take(entry("/ferry", "Forty hurt", secondhand=shared))
    (known,) = home.stored.values()
    known.item = known.item.model_copy(update={"body": Untrusted("Forty were hurt.")})
    planned = home.take(entry("/ferry", "Four hurt"))
    assert (known.item.version, known.item.body.raw) == (2, body)
    assert planned.outdated == [known.item.id] * (not shared)


def test_a_footer_that_comes_to_be_known_or_forgotten_is_no_edit():
    posts = [
        {"title": f"Post {n}", "link": f"/{n}", "description": f"<p>News {n}.</p><p>Danke!</p>"}
        for n in range(4)
    ]
    home = Home()
    for listed in (posts[:1], posts, posts[3:]):
        home.take(*tidying.entries_of(read(rss(listed))))
    assert [item.version for item in home.items] == [1] * 4
    assert home.items[3].text.raw == "News 3."


@pytest.mark.parametrize(
    ("before", "after", "version"),
    [
        ("It fell.1 Then it rose.", "It fell. Then it rose.", 1),
        ("Write instead.", "Write <button>Go</button> instead.", 1),
        ("It fell by 40.", "It fell by 14.", 2),
        ("It fell.", "It fell. Then it rose.", 2),
    ],
)
def test_an_item_from_earlier_rules_is_reread_once(before, after, version):
    home = Home()
    home.take(entry("/ferry", "Ferry", before))
    (known,) = home.stored.values()
    known.to_reread = True
    for _ in range(2):
        home.take(entry("/ferry", "Ferry", after))
    assert known.item.version == version
    home.take(entry("/ferry", "Ferry", after[:-4]))
    assert known.item.version == version + 1


@pytest.mark.parametrize(("site", "credit"), [("thecourier", ""), ("paper", "The Courier ")])
def test_an_outlets_bare_credit_is_not_glued_to_its_first_sentence(site, credit):
    given = Entry(url=f"https://{site}.example/1", title="Ferry", text="The Courier NRK says so.")
    assert plan.usable([given], Counter())[0].text.raw == f"{credit}NRK says so."
