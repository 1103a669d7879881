"""arXiv's daily announcements. Its query API throttles even polite callers, so the feed is used."""

import re

from signalforge_collector.sources import feed
from signalforge_collector.sources.interface import Harvest, Harvests, Visit, under
from signalforge_shared.config.sources import ArxivSettings
from signalforge_shared.untrusted import Untrusted

_GAP_SECONDS = 3
_PREAMBLE = re.compile(r"^arXiv:\S+\s+Announce Type:\s*\S+\s+Abstract:\s*")
_MONTHS_STILL_NEW = 2


async def collect(settings: ArxivSettings, visit: Visit) -> Harvests:
    await visit.pacing.take_turn(settings.site, _GAP_SECONDS)
    url = under(settings.base_url, "/rss/" + "+".join(settings.categories))
    announced, cursor = await feed.fetch(url, visit)
    harvest = Harvest(cursor=cursor)
    if announced:
        harvest.dropped = announced.dropped
        for entry, original in zip(announced.entries, announced.originals, strict=True):
            paper = re.sub(r"^oai:arXiv\.org:|v\d+$", "", entry.external_id)
            today = entry.published or visit.now
            replaced = str(original.get("arxiv_announce_type")).startswith("replace")
            # A cross-listing bears today's date even if the paper is years old.
            old = _month_of(paper) < today.year * 12 + today.month - _MONTHS_STILL_NEW
            if (replaced or old) and not settings.replacements:
                harvest.dropped["old_paper"] += 1
                continue
            abstract = Untrusted(" ".join(_PREAMBLE.sub("", entry.text.raw).split()))
            own = {"external_id": paper, "text": abstract, "firsthand": True, "complete": True}
            harvest.entries.append(entry.model_copy(update=own))
    yield harvest


def _month_of(paper: str) -> int:
    """An id begins with the year and month of submission; before 2007, with its archive."""
    found = re.match(r"(\d\d)(\d\d)\.", paper)
    return (2000 + int(found[1])) * 12 + int(found[2]) if found else 0
