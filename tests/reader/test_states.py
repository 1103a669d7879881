"""What the frontend shows while it waits, and when something is wrong."""

import re

from playwright.async_api import expect

from signalforge import stack
from tests.support.browsing import IN_A_BROWSER, assert_usable, visit

pytestmark = IN_A_BROWSER

RESTART_MILLISECONDS = 60_000
SELECT_THE_HEADING = "getSelection().selectAllChildren(document.querySelector('h1'))"


async def execute(served, statement):
    async with stack.open_stack(served.home) as running:
        await running.pool.execute(statement)


async def test_pages_that_refresh_leave_the_reader_alone(page, served):
    await execute(
        served,
        """
        INSERT INTO lineages (name) VALUES ('waiting');
        INSERT INTO sources (lineage, id, kind, name, title, site, dropped) VALUES
            ('waiting', 'w1', 'feed', 'a.example/world', 'News', 'a.example', '{"too_old": 7}'),
            ('waiting', 'w2', 'feed', 'a.example/sport', 'News', 'a.example', '{}')
        """,
    )

    async def refresh(change):
        await execute(served, f"UPDATE sources SET {change} WHERE lineage = 'waiting'")
        async with page.expect_response("**/about?*") as answer:
            await page.clock.run_for(5000)
        await (await answer.value).finished()

    await page.clock.install()
    await visit(page, served, shows="progress", lineage="waiting")
    await expect(page.locator("main")).to_contain_text("7 entries were skipped as too old")
    tab = page.get_by_role("link", name="Operations")
    await tab.focus()
    await page.evaluate(SELECT_THE_HEADING)
    await refresh("last_try_at = now()")
    await page.wait_for_event("response")  # the next refresh, so this one has been drawn or not
    assert await page.evaluate("getSelection().toString()") == "The first brief is on its way"
    await page.evaluate("getSelection().removeAllRanges()")
    await expect(page.get_by_role("status")).to_contain_text("Read 2 of 2")
    await expect(tab).to_be_focused()

    await tab.click()
    first_cells = [re.compile("News.*/world.*7 entries"), re.compile("News.*/sport")]
    await expect(page.locator("td:first-child")).to_have_text(first_cells)
    await assert_usable(page)
    await page.locator(".scroller").focus()
    await refresh("failures = 1")
    await expect(page.locator(".badge")).to_have_text(["Failing"] * 2)
    await expect(page.locator(".scroller")).to_be_focused()


async def test_a_page_comes_back_after_a_restart_and_speaks_chinese(page, served, configure):
    page.may_fail = True
    configure(language="zh-Hant")
    await visit(page, served, lineage="odd")
    supervisor, reader = served.process("supervisor"), served.process("reader")
    supervisor.suspend()
    try:
        reader.kill()
        await page.get_by_role("link", name="歷史").click()
        await expect(page.get_by_role("alert")).to_contain_text("無法連上伺服器")
    finally:
        supervisor.resume()
    await expect(page.locator("h1")).to_have_text("歷史", timeout=RESTART_MILLISECONDS)

    await page.route("**/about?*", lambda route: None)
    await page.goto(f"{served.address}/?lineage=never-seen")
    await expect(page.get_by_role("status")).to_have_text("載入中…")
    await page.unroute("**/about?*")
    await page.reload()
    await expect(page.locator("h1")).to_have_text("沒有名為「never-seen」的資料集")


async def test_a_bad_address_is_answered_in_plain_words(page, served, configure):
    page.may_fail = True
    answers = {
        "briefs/yesterday": "There is no brief for this date",
        "ranked/2025-03-05?edition=x": "There is no brief for this date",
        "stories/no such": "There is no such story",
        "operations/why?url=nonsense": "That is not a web address",
    }
    for route, words in answers.items():
        await visit(page, served, route, "h1")
        await expect(page.locator("main")).to_contain_text(words)
    configure(allowed_hosts=["news.example"])
    for route in ("operations/why", "ranked/2025-03-05"):
        await visit(page, served, route, "h1")
        await expect(page.locator("h1")).to_have_text("There is no such page")
    feed = page.locator("link[rel=alternate]")
    await expect(feed).to_have_attribute("href", f"{served.address}/feed.xml?lineage=demo")
