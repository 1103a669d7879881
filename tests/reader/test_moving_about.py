"""Links between the pages, and the reader's place on each."""

import datetime
import re

from playwright.async_api import expect

from tests.reader.conftest import PUBLISHERS_OF_THE_QUAKE, QUAKE
from tests.support.browsing import IN_A_BROWSER, assert_usable, visit

pytestmark = IN_A_BROWSER


def link(page, name):
    return page.get_by_role("link", name=name).first


async def test_reload_back_and_forward_keep_the_place(page, served):
    await visit(page, served, "search?q=AI", ".rows li", lineage="busy")
    rows = page.locator(".rows > li")
    await page.get_by_role("button", name="Show more").click()
    await expect(rows).to_have_count(40)
    await page.keyboard.press("j")
    top = await page.evaluate("scrollY")

    async def assert_back_in_the_list():
        await expect(rows).to_have_count(40)
        await expect(rows.nth(21).locator("a").first).to_be_focused()
        assert await page.evaluate("scrollY") == top > 0

    await page.reload()
    await assert_back_in_the_list()
    await page.keyboard.press("Enter")
    await page.get_by_text("Correct this story").click()
    await page.go_back()
    await assert_back_in_the_list()
    await page.go_forward()
    await expect(page.get_by_text("signalforge story mute")).to_be_visible()


async def test_a_card_its_story_and_the_days_around_lead_to_each_other(page, served):
    await visit(page, served, lineage="busy", shows=".counts")
    await link(page, "Link to this day").click()
    await expect(page).to_have_url(re.compile("#/briefs/2031-03-03$"))
    await page.locator("[rel=prev]").click()
    await expect(page.locator("[rel=next]")).to_have_attribute("href", "#/briefs/2031-03-03")
    card = page.locator(".story", has_text=QUAKE)
    await expect(card).to_contain_text(f"{PUBLISHERS_OF_THE_QUAKE} publishers")
    await expect(card.locator(".sources a[target]")).to_have_count(5)

    await link(card, f"{PUBLISHERS_OF_THE_QUAKE - 5} more").click()
    await expect(page.locator("details[open] a")).to_have_count(PUBLISHERS_OF_THE_QUAKE)
    await expect(page.locator(".chart")).to_have_attribute(
        "aria-label", re.compile(r"19;.* 0;.* 1$")
    )
    await expect(page.get_by_text("nothing new")).to_be_visible()
    await assert_usable(page)

    await visit(page, served, "ranked/2025-03-05", ".rows li")
    await page.locator(".tabs a", has_text="in the brief").click()
    await expect(page.locator(".tabs [aria-current]")).to_contain_text("in the brief")
    await page.locator(".rows > li").last.get_by_role("link", name="in the brief").click()
    await expect(page.locator(".story").last.locator("h3 a").first).to_be_focused()
    await expect(page.locator(".story").last).to_be_in_viewport()


async def test_a_catch_up_card_leads_to_the_day_that_told_it(page, served):
    await visit(page, served, "since/2031-03-01", lineage="busy")
    await link(page, f"{PUBLISHERS_OF_THE_QUAKE - 5} more").click()
    await expect(page.locator(".arrived time")).to_have_attribute("datetime", "2031-03-01")


async def test_a_story_says_why_it_was_held_back(page, served):
    await visit(page, served, "ranked/2031-03-01?outcome=minor", ".rows li", lineage="busy")
    await page.locator(".rows a").first.click()
    await expect(page.locator(".timeline")).to_contain_text("Held back as too slight.")
    await link(page, "Ranked #").click()
    await page.get_by_role("searchbox").fill("mccart")
    await page.keyboard.press("Enter")
    await expect(page.locator(".rows > li")).to_have_text([re.compile("McCartney")])


async def test_a_headline_s_number_opens_its_fact_and_back_closes_it(page, served):
    await visit(page, served, "briefs/2031-03-01", lineage="busy")
    number, here = page.locator("h3 .fact", has_text="12"), page.url
    for close in (page.go_back, lambda: page.keyboard.press("Escape"), page.reload):
        await number.click()
        await expect(page.locator("dialog .figure")).to_have_text("12")
        await close()
        await expect(page.locator("dialog")).to_have_count(0)
        await expect(number).to_be_visible()
        await page.wait_for_function("() => !history.state.sheet")
        assert page.url == here
    await page.go_back()
    assert page.url == "about:blank"


async def test_what_came_since_the_last_visit_is_marked(page, served):
    async def as_of_the_day_before(route):
        about = await (await route.fetch()).json()
        await route.fulfill(json=about | {"latest": "2025-03-04"})

    await page.route("**/about?*", as_of_the_day_before)
    await visit(page, served, "briefs/2025-03-04")
    await expect(page.locator(".unseen")).to_have_count(0)
    await page.unroute("**/about?*")
    tomorrow = datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=1)
    marked = page.locator(".rows > li", has=page.locator(".unseen"))
    await page.clock.set_fixed_time(tomorrow)
    for _ in range(2):  # the marks last for the whole visit
        await visit(page, served, "history", ".rows li")
        await expect(marked).to_have_text([re.compile("March.* 2025")])
        await expect(marked.locator("a")).to_have_attribute("href", "#/briefs/2025-03-05")
    await page.clock.set_fixed_time(tomorrow + datetime.timedelta(hours=1))
    await visit(page, served, "history", ".rows li")
    await expect(marked).to_have_count(0)


async def test_a_trend_explains_itself_and_charts_each_day_s_own_stories(page, served):
    await visit(page, served)
    await page.locator(".trend h3 a").click()
    trend = page.locator(".trend", has=page.locator(".chart"))
    await expect(trend).to_contain_text("have just taken up this theme")
    described = await trend.locator(".chart").get_attribute("aria-label")
    counts = [int(count) for count in re.findall(r": (\d+)", described)]
    assert len(counts) > 1 and sum(counts) == await trend.locator("ul li").count()
    await trend.locator("h3 a").click()
    await expect(page.locator(".rows > li").first).to_contain_text("sodium")


async def test_search_says_what_it_mended_and_dropped(page, served):
    await visit(page, served, "search?q=McCartny+xylophone", ".rows li", lineage="busy")
    await expect(page.get_by_role("status")).to_contain_text("looked for “mccartney”")
    await expect(page.locator(".rows > li")).to_contain_text("lacks “xylophone”")
