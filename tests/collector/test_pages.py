"""Pages without a feed, in the layouts that sites use."""

import datetime
import json

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalforge_collector.failures import SourceError
from signalforge_collector.pages import listing
from signalforge_collector.web.replies import Reply

NOW = datetime.datetime.now(datetime.UTC)
URL = "https://skarv.example/news/"
PAGE = {"kind": "page", "url": "{url}/news/"}
TITLES = ["Skarv orders two electric ferries", "Port Ansel route reopens", "渡輪票價明年一月起調漲"]
BLURB = "The company confirmed this in a statement to its passengers."
MENU = "".join(
    f'<li><a href="/about/{n}">All about our fine product {n}</a></li>' for n in range(9)
)


def page(body, head="<title>Skarv Lines news</title>"):
    return (
        f"<!-- cached --><html><head>{head}</head><body><header><ul>{MENU}</ul></header><div>{body}</div>"
        f"<footer><ul>{MENU}</ul></footer></body></html>"
    )


def cards(layout, titles=TITLES):
    return "".join(
        layout.format(url=f"/news/{n}", title=title, blurb=BLURB, day=n)
        for n, title in enumerate(titles, 1)
    )


def read(html, selector=None):
    return listing.read(Reply(200, httpx.Headers(), html.encode(), URL), selector, datetime.UTC)


ARTICLE = (
    '<article><header><a href="/tag/{day}">Fleet</a><time datetime="2031-03-0{day}">Then</time>'
    '<h2><a href="{url}">{title}</a></h2></header><p>{blurb}</p></article>'
)


@pytest.mark.parametrize(
    "layout",
    [
        ARTICLE,
        '<a href="{url}"><span>Fleet</span><h3>{title}</h3><p>{blurb}</p><i>Mar {day}, 2031</i></a>',
        '<a href="{url}"><div>{day} March 2031</div><div>{title}</div><div>{blurb}</div></a>',
        '<div><h3>{title}</h3><p>2031/03/0{day}</p><p>{blurb}</p><a href="{url}">Read more</a></div>',
        '<h2><a href="{url}">{title}</a></h2><p>March {day}, 2031</p><p>{blurb}</p>',
        '<li>2031年3月{day}日 <a href="{url}">{title}</a> – {blurb}</li>',
        '<tr><td>2031-03-0{day}</td><td><a href="{url}">{title}</a></td><td>{blurb}</td></tr>',
        '<p>March {day}, 2031</p><h3><a href="{url}">{title}</a></h3><p>{blurb}</p>',
        '<dt>2031-03-0{day}</dt><dd><a href="{url}">{title}</a><p>{blurb}</p></dd>',
        '<li><i>120-03-0{day}</i><a href="{url}">{title}</a><p>{blurb}</p></li>',
        '<li><i>{day}. März 2031</i><a href="{url}">{title}</a><p>{blurb}</p></li>',
        '<div><meta itemprop="datePublished" content="2031-03-0{day}"><a href="{url}">{title}</a>'
        "<p>{blurb}</p></div>",
    ],
)
def test_a_list_of_articles_is_found_among_the_menus(layout):
    found = read(page(cards(layout))).entries
    assert [(e.url, e.title.raw, e.text.raw, e.published.day) for e in found] == [
        (f"{URL}{n}", title, BLURB, n) for n, title in enumerate(TITLES, 1)
    ]


def test_a_top_story_with_its_own_layout_is_found_too():
    top = '<section><h1><a href="/news/9">Skarv is sold to its rival</a></h1></section>'
    found = read(page(top + cards(ARTICLE))).entries
    assert {entry.title.raw for entry in found} == {*TITLES, "Skarv is sold to its rival"}


def test_an_archive_grouped_by_month_is_no_changelog():
    links = cards('<li><a href="{url}">{title}</a></li>')
    found = read(page(f"<h2>March 2031</h2><ul>{links}</ul>"))
    assert (found.way, len(found.entries)) == ("links", 3)


@pytest.mark.parametrize(
    "body",
    [
        '<p>Our founders wrote <a href="/a/1">a long history of the line</a> last year.</p>' * 4,
        "<h2>1.1 Scope</h2><p>These terms apply.</p><h2>1.2 Fares</h2><p>Fares are due.</p>",
        '<a href="/a">Pricing</a><a href="/b">Careers</a><a href="/c">Contact us</a>',
    ],
)
def test_an_ordinary_page_lists_nothing(body):
    assert read(page(body)).entries == []


@pytest.mark.parametrize(
    "layout",
    [
        '<h2 id="v{day}">[<a href="https://git.example/{day}">2.{day}.0</a>] - 2031-03-0{day}</h2>'
        "<h3>Fixed</h3><ul><li>{blurb}</li></ul>",
        '<section id="v{day}"><time>March {day}, 2031</time><div><h3>2.{day}.0<a href="#v{day}">¶'
        "</a></h3></div><div><h4>Fixed</h4><p>{blurb}</p></div></section>",
        '<details id="v{day}"><summary>2.{day}.0 (2031-03-0{day})</summary><h4>Fixed</h4>{blurb}'
        "</details>",
    ],
)
def test_a_changelog_becomes_its_releases_under_the_projects_name(layout):
    found = read(page(cards(layout), '<meta property="og:site_name" content="Helm">')).entries
    assert [(e.url, e.title.raw, e.text.raw, e.published.day) for e in found] == [
        (f"{URL}#v{n}", f"Helm: 2.{n}.0", f"Fixed\n{BLURB}", n) for n in (1, 2, 3)
    ]


def test_dated_sections_are_entries_without_pages_of_their_own():
    found = read(page(cards("<div><p>March {day}, 2031</p><h2>{title}</h2><p>{blurb}</p></div>")))
    assert [(e.title.raw, e.text.raw) for e in found.entries] == [(t, BLURB) for t in TITLES]


def test_structured_data_gives_articles_and_not_breadcrumbs():
    posts = [
        {"@type": "ListItem", "item": {"@type": "NewsArticle", "url": str(n), "headline": title}}
        for n, title in enumerate(TITLES)
    ]
    crumbs = [{"@type": "ListItem", "name": "Home", "item": "/"}]
    graph = [
        {"@type": "BreadcrumbList", "itemListElement": crumbs},
        {"@type": "ItemList", "itemListElement": posts},
    ]
    scripts = ("{damaged", json.dumps({"@graph": graph}))
    head = "".join(f'<script type="application/ld+json">{each}</script>' for each in scripts)
    assert [entry.title.raw for entry in read(page("", head)).entries] == TITLES


@pytest.mark.parametrize("selector", [".press div", ".press h4", ".press a"])
def test_a_selector_picks_the_boxes_the_headings_or_the_links(selector):
    press = cards('<div><h4><a href="/press{url}">{title}</a></h4></div>', ["Sold", "Renamed"])
    found = read(page(f'{cards(ARTICLE)}<aside class="press">{press}</aside>'), selector)
    assert [entry.title.raw for entry in found.entries] == ["Sold", "Renamed"]


FRAGMENTS = [
    cards(ARTICLE),
    "<div>",
    "</div>",
    "<h2>",
    "</h2>",
    "1.2.0",
    "2031-02-30",
    "<!-- x -->",
]
FRAGMENTS += [
    '<a href="/a/1"><img></a>',
    '<a href="/a/2"></a>',
    '<a href="http://[">',
    "<a>",
    "<nav>",
]
FRAGMENTS += ['<html role="banner">', "<time>", "<?php ?>", "\0", BLURB]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=10), st.sampled_from([None, "a", "h2", "div"]))
def test_any_jumble_is_read_and_gives_only_web_addresses(fragments, selector):
    found = read("".join(["<p>", *fragments]), selector)
    assert all(entry.url.startswith("https://skarv.example/") for entry in found.entries)


def test_a_bad_selector_is_named():
    with pytest.raises(SourceError, match="not valid CSS"):
        read(page(""), "div[")


async def test_a_sitemap_serves_a_page_that_javascript_draws(server, harvest):
    def sitemap(**days_ago):
        listed = "".join(
            f"<url><loc>{server.url}/{name.replace('_', '/')}</loc>"
            f"<lastmod>{NOW - datetime.timedelta(days=days):%Y-%m-%d}</lastmod></url>"
            for name, days in days_ago.items()
        )
        return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'

    server.routes = {
        "/news/": '<html><div id="app"></div></html>',
        "/robots.txt": f"User-agent: *\nSitemap: {server.url}/index.xml",
        "/index.xml": f"<sitemapindex><sitemap><loc>{server.url}/all.xml</loc></sitemap></sitemapindex>",
        "/all.xml": sitemap(news_new=0, news_old=50, jobs_cook=0),
        "*": lambda request: f'<meta property="og:title" content="At {request.path}">',
    }
    first = await harvest(PAGE, oldest=NOW - datetime.timedelta(days=3))
    assert [entry.title.raw for entry in first.entries] == ["At /news/new"]
    assert first.dropped == {"too_old": 1}
    server.routes["/all.xml"] = sitemap(news_newer=0, news_new=0, news_old=0)
    assert [entry.title.raw for entry in (await harvest(PAGE)).entries] == ["At /news/newer"]


async def test_undated_articles_are_history_at_first_and_a_lost_list_is_a_failure(watch, server):
    layout = '<li><a href="{url}">{title}</a></li>'
    server.routes["/news/"] = page(cards(layout))
    watch.sources(PAGE, max_age_days=3)
    assert await watch.titles() == []
    server.routes["/news/"] = page(cards(layout, [*TITLES, "Skarv names a new captain"]))
    assert await watch.titles() == ["Skarv names a new captain"]
    server.routes["/news/"] = page("Back soon")
    assert "no longer shows a list" in await watch.error()
