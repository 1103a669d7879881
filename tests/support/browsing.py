"""Opening the reader's pages, and checking that anyone can use them."""

from pathlib import Path

import pytest
from playwright.async_api import expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}
SIZES = {"phone": PHONE, "desktop": DESKTOP}
IN_A_BROWSER = pytest.mark.asyncio(loop_scope="module")

# A control that stands in a line of text gets its room from a pseudo-element.
_TOO_SMALL_FOR_A_FINGER = """
    [...document.querySelectorAll("a, button, summary, input")].filter((control) => {
        if (!control.checkVisibility() || control.ariaHidden) return false;
        const box = control.getBoundingClientRect(), room = getComputedStyle(control, "::after");
        const reach = (side) => Math.max(box[side], parseFloat(room[side]) || 0);
        return reach("height") < 43.5 || (reach("width") < 43.5 && !control.matches("h3 a"));
    }).map((control) => control.outerHTML)
"""


async def visit(page, served, route="", shows=".story", lineage="demo"):
    await page.goto("about:blank")
    await page.goto(f"{served.address}/?lineage={lineage}#/{route}")
    await expect(page.locator(f"main {shows}").first).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_count(0)


async def assert_usable(page):
    await page.evaluate(AXE.read_text())
    found = (await page.evaluate("axe.run()"))["violations"]
    assert not [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if page.viewport_size == PHONE:
        assert await page.evaluate(_TOO_SMALL_FOR_A_FINGER) == []
