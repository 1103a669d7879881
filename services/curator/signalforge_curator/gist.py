"""An item's headline and opening, without what feeds wrap around them."""

from functools import lru_cache

from signalforge_shared.domain.items import Item
from signalforge_shared.text import boilerplate, statements

_LEAD = 700  # characters: news says what happened first
_OUTLET = 40  # what follows an echo of the title is no longer than this


def gist(item: Item) -> tuple[str, str]:
    text = max(item.text.raw, item.body.raw, key=lambda text: min(len(text), _LEAD // 2))
    return _gist(item.title.raw, text[: _LEAD * 2])


@lru_cache(maxsize=4096)
def _gist(title: str, text: str) -> tuple[str, str]:
    headline = statements.headline(title).text
    lead = " ".join(stretch.text for stretch in boilerplate.around(text))
    if 0 <= (echo := lead.find(headline)) <= title.find(headline):
        lead = lead[echo + len(headline) :].strip()
        lead = lead if len(lead) > _OUTLET else ""
    return headline, lead[:_LEAD]
