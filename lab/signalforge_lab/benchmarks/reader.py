"""Each endpoint's time with 30 days of history at 1,500 items a day, and with ten times that.

Three days are replayed. The rest of the history is copies of them, with other ids and earlier dates.
"""

import asyncio
import statistics
from collections.abc import Iterator

import httpx

from signalforge import stack
from signalforge_lab.benchmarks import homes
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.database.connections import Pool

_DAYS, _ITEMS_A_DAY, _REQUESTS = 3, 1500, 60
_TABLES = (
    "editions",
    "items",
    "item_versions",
    "facts",
    "stories",
    "placements",
    "decisions",
    "ledger_entries",
    "edition_stories",
    "trend_days",
    "drafts",
    "briefs",
    "brief_stories",
    "developments",
    "development_items",
    "search_documents",
)
_NUMBERED = ("id", "edition_id", "draft_id", "position", "compared_with", "entry_id")
_NAMED = ("id", "item_id", "story_id", "survivor_id", "trend_id", "address", "development_id")
_WITHOUT_AN_EDITION = {
    "editions": "id > 0 AND state = 'published'",
    "facts": "item_id NOT LIKE '%-%'",
    "placements": "item_id NOT LIKE '%-%'",
    "developments": "entry_id > 0",
    "development_items": "entry_id > 0",
}


async def copy_history(pool: Pool, first: int, last: int) -> None:
    """Copies have negative numbers, so they come before the originals as older rows would."""
    for table in _TABLES:
        columns = await pool.fetch(
            "SELECT column_name, data_type FROM information_schema.columns "
            "WHERE table_name = $1 ORDER BY ordinal_position",
            table,
        )
        values = ", ".join(_copied(*column) for column in columns)
        original = _WITHOUT_AN_EDITION.get(table, "edition_id > 0")
        await pool.execute(
            f"INSERT INTO {table} OVERRIDING SYSTEM VALUE SELECT {values} "
            f"FROM generate_series({last}, {first}, -1) n, {table} WHERE {original}"
        )
    await pool.execute("VACUUM ANALYZE")


def _copied(name: str, kind: str) -> str:
    if kind == "bigint" and name in _NUMBERED:
        return f"{name} - n * 1000000"
    if kind == "text" and name in _NAMED:
        return f"{name} || '-' || n"
    if name == "item_ids":
        return "ARRAY(SELECT id || '-' || n FROM unnest(item_ids) id)"
    return f"date - n * {_DAYS}" if name == "date" else f'"{name}"'


def paths(api: httpx.Client) -> Iterator[str]:
    brief = api.get("briefs/latest").json()
    story, date = brief["stories"][0], brief["date"]
    yield from (
        "about",
        "briefs",
        "briefs/latest",
        "history",
        "trends",
        "inbox",
        "sources",
        "runs",
        "spend",
    )
    yield from (f"briefs/{date}{part}" for part in ("", "/editions", "/stories"))
    yield from (f"stories/{story['story_id']}", f"items/{story['headline']['item_id']}")
    yield f"why?url={story['headline']['url']}"
    name = max(story["title"].split(), key=len)
    searches = (
        "plant",
        "plant&cursor=400",
        "court fines",
        "court recalls",  # both are common, and no story has the two
        story["title"],
        f"{story['title']} xylophone",
        name[:-2],
        name[:3] + name[4:],
        "CVE-2023-99999",
        "台积电",
    )
    yield from (f"search?q={query}" for query in searches)
    yield "../../feed.xml"


def p95(api: httpx.Client, path: str) -> float:
    times = [api.get(path).raise_for_status().elapsed.total_seconds() for _ in range(_REQUESTS)]
    return 1000 * statistics.quantiles(times, n=20)[-1]


async def measure(home: TrialHome, api: httpx.Client) -> None:
    async with stack.open_stack(home.home) as running:
        listed, figures = list(paths(api)), []
        for first, last in ((1, 9), (10, 99)):
            await copy_history(running.pool, first, last)
            print(await running.pool.fetchval("SELECT count(*) FROM items"), "items", flush=True)
            figures.append([p95(api, path) for path in listed])
    for path, month, tenfold in zip(listed, *figures, strict=True):
        print(f"{path[:90]:90} {month:6.1f} ms {tenfold:6.1f} ms")


def main() -> None:
    with homes.temporary() as home:
        home.configure('[curator]\nembedding_model = "none"')
        with home.up() as address:
            file = home.write_lines("days.jsonl", news.days(_DAYS, _ITEMS_A_DAY))
            home.output("replay", file, "--lineage", "long")
            with httpx.Client(
                base_url=f"{address}/api/v1/", event_hooks={"request": [_of_lineage]}
            ) as api:
                asyncio.run(measure(home, api))


def _of_lineage(request: httpx.Request) -> None:
    request.url = request.url.copy_add_param("lineage", "long")


if __name__ == "__main__":
    main()
