"""From an empty home to a personal brief in Chromium, with no terminal after `up`."""

import datetime
import re

from playwright.async_api import expect

from signalforge_lab.stand_ins.news import rss
from signalforge_shared.feedback_links import Signer
from tests.support.browsing import IN_A_BROWSER, assert_usable
from tests.support.pipeline import WORDS_ONLY

pytestmark = IN_A_BROWSER

PATIENCE = 60_000
QUAKE = "Earthquake strikes Veldmark coast, killing 12 people in Tornby"
FERRY = "Harbour board orders a new ferry for Port Ansel"
SCOPE = "Kestrel telescope returns its first images"
MERGER = "Halcyon Systems buys chip startup Brightloom"


def feed(*titles):
    return rss({"title": t, "link": f"https://p{n}.example/{len(t)}"} for n, t in enumerate(titles))


async def submit(page, button, says, **fields):
    for label, value in fields.items():
        await page.get_by_label(label).last.fill(value)
    await page.get_by_role("button", name=button, exact=True).last.click()
    await expect(page.get_by_role("status").filter(has_text=says)).to_be_visible(timeout=PATIENCE)


async def tap(scope, name, pressed="true"):
    button = scope.get_by_role("button", name=name, exact=True)
    await button.click()
    await expect(button).to_have_attribute("aria-pressed", pressed, timeout=PATIENCE)


async def test_from_an_empty_home_to_a_personal_brief(page, home, server):
    home.configure(WORDS_ONLY)  # no source, and no embedder to download
    server.routes["/one"] = feed(QUAKE, QUAKE, FERRY, SCOPE)
    server.routes["/two"] = feed(MERGER)
    with home.up() as address:
        await page.goto(f"{address}/#/settings")
        await expect(page.get_by_label("Token")).to_be_visible()
        await page.goto(re.search(r"\S+#/owner/\w+", (home.path / "stderr.txt").read_text())[0])
        await page.get_by_label("Topic", exact=True).fill("Boats")
        await submit(page, "Save", "Saved", Weight="1", Keywords="ferry")
        assert page.url == f"{address}/#/settings"
        await submit(page, "Follow", "Followed", **{"A name or a topic": "Halcyon"})
        await submit(page, "Add", "404", **{"A site": f"{server.url}/nothing"})
        await submit(page, "Add", "Added", **{"A site": f"{server.url}/one"})
        await assert_usable(page)

        await page.get_by_role("link", name="Today").first.click()
        ferry = page.locator(".story", has_text=FERRY)
        await expect(ferry).to_contain_text("your interest in Boats", timeout=PATIENCE)
        await tap(ferry, "Useful")
        await tap(ferry, "Mute")
        await tap(ferry, "Mute", pressed="false")
        await assert_usable(page)
        await regroup(page)
        await follow_a_link(page, home, address)

        await page.get_by_role("link", name="Settings").click()
        opml = f'<opml><body><outline text="Two" xmlUrl="{server.url}/two"/></body></opml>'
        file = {"name": "feeds.opml", "mimeType": "text/xml", "buffer": opml.encode("utf-16")}
        await page.get_by_label("An OPML file").set_input_files(file)
        await submit(page, "Import", "New: 1")
        await page.get_by_role("button", name=re.compile("Remove .*one|Remove A feed")).click()
        await expect(page.get_by_text("1 source", exact=True)).to_be_visible(timeout=PATIENCE)
        await until_shown(page, f"{address}/#/", page.locator(".inbox").get_by_text(MERGER))
        await page.get_by_role("link", name="Settings").click()
        await submit(page, "Write a brief now", "being written")
        await until_shown(page, f"{address}/#/", page.get_by_text("You follow Halcyon."))
        await page.get_by_role("link", name="Catch up").first.click()
        await expect(page.locator(".story")).to_have_count(4)
        await assert_usable(page)
    assert [source.url for source in home.home.settings().sources] == [f"{server.url}/two"]


async def regroup(page):
    await page.locator(".story h3 a", has_text="Earthquake").first.click()
    await page.get_by_text("Move articles").click()
    await page.get_by_role("checkbox").last.check()
    await assert_usable(page)
    await page.get_by_role("button", name="Split").click()
    await page.get_by_role("button", name="Undo").click(timeout=PATIENCE)
    await expect(page.get_by_role("button", name="Undo")).to_have_count(0, timeout=PATIENCE)
    await expect(page.get_by_text("2 items")).to_be_attached()
    await page.get_by_text("Merge it with").click()
    await page.get_by_label("Words from").fill("telescope")
    await page.get_by_role("button", name="Search").click()
    await page.get_by_role("button", name="Merge").click()
    await expect(page.get_by_text("3 items").first).to_be_attached(timeout=PATIENCE)
    await page.get_by_role("button", name="Undo").click()
    await expect(page.get_by_role("button", name="Undo")).to_have_count(0, timeout=PATIENCE)


async def follow_a_link(page, home, address):
    """As from an email, in a browser that has no token."""
    key = home.home.owner_secrets("notifier")["SIGNALFORGE_LINK_KEY"]
    story = (await (await page.request.get(f"{address}/api/v1/briefs/latest")).json())["stories"][
        -1
    ]
    other = await page.context.browser.new_page()
    await other.goto(
        Signer(key).link(
            address, "useful", story["story_id"], datetime.datetime.now(datetime.UTC).date()
        )
    )
    await expect(other.get_by_role("heading", level=1)).to_have_text(story["title"])
    assert len(home.export("feedback")) == 1
    await submit(other, "Mark as useful", "Noted")
    await other.close()


async def until_shown(page, url, locator):
    for _ in range(120):
        await page.goto("about:blank")
        await page.goto(url)
        await expect(page.locator("main .story").first).to_be_visible()
        if await locator.count():
            return
        await page.wait_for_timeout(500)
    await expect(locator).to_be_visible()
