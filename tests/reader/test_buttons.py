"""The owner's buttons and forms after a merge, after an outage, and in Chinese."""

import re

import pytest
from playwright.async_api import expect

from tests.reader.test_owner import PATIENCE, submit, tap
from tests.support.browsing import IN_A_BROWSER, visit

pytestmark = IN_A_BROWSER


@pytest.fixture
def token(served):
    return re.search(r"#/owner/(\w+)", (served.path / "stderr.txt").read_text())[1]


async def sign_in(page, served, token):
    await visit(page, served, f"owner/{token}", "form", lineage="odd")


async def test_a_merged_story_s_card_keeps_its_buttons_and_its_link(page, served, token, reader_of):
    await sign_in(page, served, token)
    api = reader_of("odd")
    cards = api.get("/briefs/latest").json()["stories"]
    one, other = (card["story_id"] for card in cards)
    send = "async (command) => (await import('./js/owner/service.js')).send(command)"
    await page.evaluate(send, {"action": "merge", "story": one, "other": other})
    survivor = api.get(f"/stories/{one}").json()["story_id"]
    (younger,) = (card for card in cards if card["story_id"] != survivor)

    await visit(page, served, f"search?q={younger['title'][:4]}", ".rows li", lineage="odd")
    await page.get_by_role("link", name="in the brief").click()
    card = page.locator(".story.arrived")
    await expect(card).to_have_attribute("data-at", younger["story_id"])
    await tap(card, "Mute")
    await tap(card, "Mute", pressed="false")
    assert (await page.evaluate(send, {"action": "undo"})).startswith("Undid: Merged")


async def test_the_buttons_come_back_with_the_owner_service(page, served, token, configure):
    page.may_fail = True
    configure(language="zh-Hant")
    await sign_in(page, served, token)
    await page.route("**/api/v1/overview*", lambda route: route.abort())
    await visit(page, served, lineage="odd")
    card = page.locator(".story").first
    await card.get_by_role("button", name="有用").click()
    await expect(card.get_by_role("status")).to_contain_text("連不上擁有者服務")
    await page.unroute("**/api/v1/overview*")
    await tap(card, "有用")
    await tap(card, "有用", pressed="false")


async def test_outcomes_and_refusals_are_in_chinese(page, served, token, configure, server):
    page.may_fail = True
    configure(language="zh-Hant")
    await sign_in(page, served, "wrong")
    await expect(page.locator("main")).to_contain_text("這不是目前的權杖")
    await sign_in(page, served, token)
    answers = {
        " ": re.compile("^有欄位是空白[^a-z]*$"),
        "ftp://harbour.example": "這不是網址",
        f"{server.url}/nothing": "無法新增",
    }
    for address, words in answers.items():
        await submit(page, "新增", words, 網站=address)
    await submit(page, "追蹤", "已追蹤", 名稱或主題="渡輪")
    await page.get_by_role("button", name="復原").first.click()
    await expect(page.get_by_text("已復原：正在追蹤主題「渡輪」。")).to_be_visible(timeout=PATIENCE)
