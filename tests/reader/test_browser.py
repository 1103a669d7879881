"""The frontend's pages in Chromium."""

import mimetypes
from importlib.resources import files

import pytest
from playwright.async_api import expect

from signalforge_lab.stand_ins.loopback import Answer
from tests.support.browsing import DESKTOP, IN_A_BROWSER, PHONE, assert_usable, visit

pytestmark = IN_A_BROWSER

PAGES = {
    "": ".story",
    "briefs/2025-03-04": ".story",
    "ranked/2025-03-05": ".rows li",
    "history": ".rows li",
    "trends": ".rows li",
    "search?q=Ansel": ".rows li",
    "search?q=Ansell+xylophone": ".notice",
    "operations": "nav",
    "operations/why": "input",
    "operations/runs": "table",
    "operations/spend": "nav",
    "nowhere": "h1",
}


@pytest.mark.parametrize(("scheme", "size"), [("light", DESKTOP), ("dark", PHONE)])
async def test_every_page_is_accessible_and_fits(page, served, scheme, size):
    await page.emulate_media(color_scheme=scheme)
    for route, shows in PAGES.items():
        await visit(page, served, route, shows)
        await assert_usable(page)
    await visit(page, served)
    await page.locator(".story h3 a").first.click()
    await expect(page.get_by_text("signalforge story mute")).to_be_attached()
    await assert_usable(page)


async def test_a_sentence_opens_its_quote_and_a_number_its_fact(page, served):
    await visit(page, served)
    await page.locator(".story .claim .cite").first.click()
    await expect(page.locator("dialog mark")).to_be_visible()
    await expect(page.locator("dialog a")).to_have_attribute("rel", "noopener noreferrer")
    await assert_usable(page)
    await page.keyboard.press("Escape")
    await page.locator(".fact").first.click()
    await expect(page.locator("dialog dt")).to_have_text(["Value", "Unit", "As of", "Source"])


async def test_search_by_keyboard(page, served):
    await visit(page, served)
    await page.keyboard.press("/")
    await expect(page.locator("input")).to_be_focused()
    await page.keyboard.type("ransomware\n")
    await expect(page.locator(".rows li").first).to_contain_text("Port Ansel")


async def test_why_explains_an_article(page, served):
    (item, *_) = served.export("items", "odd")
    await visit(page, served, "operations/why", "input", lineage="odd")
    await page.locator("input").fill(item["url"])
    await page.keyboard.press("Enter")
    await expect(page.locator("main")).to_contain_text("is in the brief")


async def test_markup_stays_text_and_chinese_is_spoken(page, served, configure):
    configure(language="zh-Hant")
    await visit(page, served, lineage="odd")
    headline = page.locator("h3", has_text="<script src=x>")
    await expect(headline).to_have_count(1)
    await expect(page.locator("main iframe, main script, main [onload]")).to_have_count(0)
    await expect(page.locator("html")).to_have_attribute("lang", "zh-Hant")
    await headline.locator(".cite").click()
    await expect(page.locator("dialog")).to_contain_text("<iframe onload=")
    await expect(page.locator("dialog iframe, dialog script, dialog [onload]")).to_have_count(0)


async def test_a_home_without_a_brief_says_so(page, served):
    await visit(page, served, shows="h1", lineage="default")
    await expect(page.locator("main")).to_contain_text("sources add")


async def test_the_frontend_works_from_another_origin(page, served, server, configure):
    def static(request):
        name = request.path.lstrip("/") or "index.html"
        content = files("signalforge_reader").joinpath("frontend", name).read_bytes()
        return Answer(content, headers={"content-type": mimetypes.guess_type(name)[0]})

    server.routes = {"*": static, "/config.json": {"api_url": served.address}}
    configure(allowed_origins=[server.url])
    await page.goto(f"{server.url}/?lineage=demo")
    await expect(page.locator(".story").first).to_be_visible()


async def test_the_first_page_loads_under_100_kb_of_code(page, served):
    await visit(page, served)
    loaded = await page.evaluate(
        "performance.getEntriesByType('resource').map(each => each.toJSON())"
    )
    assert all(each["name"].startswith(served.address) for each in loaded)
    assert (
        0 < sum(each["decodedBodySize"] for each in loaded if "/api/" not in each["name"]) < 100_000
    )
