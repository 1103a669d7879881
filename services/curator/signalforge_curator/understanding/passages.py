"""An item's headline and opening, without what feeds wrap around them."""

import datetime
from functools import lru_cache

from signalforge_shared.domain.items import Item
from signalforge_shared.text import boilerplate, statements

_LEAD = 700  # characters: news says what happened first
_OUTLET = 40  # what follows an echo of the title is no longer than this


def headline_and_lead(item: Item) -> tuple[str, str]:
    text = max(item.text.raw, item.body.raw, key=lambda text: min(len(text), _LEAD // 2))
    return _cleaned(item.title.raw, text[: _LEAD * 2])


def headline(item: Item) -> str:
    return headline_and_lead(item)[0]


def by_own_account(item: Item) -> tuple[datetime.datetime, str, str]:
    """A key that sorts items by what they say of themselves, whatever their order of arrival."""
    return item.published, item.title.raw, item.url


def to_embed(item: Item) -> str:
    """Stored embeddings were made from this, so a change here must also drop them."""
    title, lead = headline_and_lead(item)
    return f"{title.rstrip('.')}. {lead}".strip()


def to_appraise(item: Item) -> str:
    """With the whole title, since "Report:" and "Opinion |" are evidence."""
    return f"{item.title.raw[:_LEAD]} | {headline_and_lead(item)[1]}"


@lru_cache(maxsize=4096)
def _cleaned(title: str, text: str) -> tuple[str, str]:
    bare = statements.headline(title).text
    lead = " ".join(stretch.text for stretch in boilerplate.around(text))
    if 0 <= (echo := lead.find(bare)) <= title.find(bare):
        lead = lead[echo + len(bare) :].strip()
        lead = lead if len(lead) > _OUTLET else ""
    return bare, lead[:_LEAD]
