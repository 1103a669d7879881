"""Backups, retention, lineages, labels and MCP, on a home that holds the demo."""

import json

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from signalforge import exports
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.config.brief import USUAL_STORIES
from tests.support.pipeline import WORDS_ONLY, line


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = TrialHome(tmp_path_factory.mktemp("demo"))
    home.configure(WORDS_ONLY)
    with home.up():
        home.output("demo", "--no-serve")
        yield home


def test_catching_up_tells_each_story_once_and_quotes_can_be_shown(demo):
    def printed(*options):
        return demo.output("brief", "--lineage", "demo", *options)

    told = {s["story_id"] for brief in demo.export("briefs", "demo") for s in brief["stories"]}
    told &= {entry["story_id"] for entry in demo.export("ledger", "demo")}  # some were merged since
    since, week = (
        [
            story["story_id"]
            for story in json.loads(printed(*options, "--format", "json"))["stories"]
        ]
        for options in (["--since", "2025-03-03"], ["--week"])
    )
    assert sorted(since) == sorted(told)
    assert week == since[:USUAL_STORIES]
    assert printed("--quotes").count("“") > printed().count("“")


def test_a_backup_restored_into_an_empty_home_exports_the_same(demo, home, tmp_path):
    story = demo.export("briefs", "demo")[0]["stories"][0]["story_id"]
    demo.output("story", "follow", story, "--lineage", "demo")
    demo.output("feedback", "useful", story, "--lineage", "demo")
    listed = demo.output("story", "corrections", "--lineage", "demo").splitlines()
    assert [row.split()[1:3] for row in listed] == [[story, "Followed:"], [story, "Marked"]]
    file = tmp_path / "backup.zip"
    demo.output("backup", file)
    home.output("restore", file)
    with home.up():
        for kind in exports.Kind:
            assert home.export(kind, "demo") == demo.export(kind, "demo")
    assert "empty" in home.call("restore", file).stderr


def test_a_damaged_backup_is_refused(home):
    done = home.call("restore", home.write_lines("backup.zip", [{}]))
    assert (done.returncode, "backup" in done.stderr) == (2, True)


def test_a_lineage_is_removed_and_the_others_stay(demo):
    demo.output(
        "replay", demo.write_lines("days.jsonl", news.days(2, 5)), "--lineage", "brief-life"
    )
    demo.output("lineage", "remove", "brief-life")
    listed = demo.output("lineage", "list")
    assert "demo" in listed and "brief-life" not in listed


def test_a_split_holds_the_next_day_and_its_labels_run_through_eval(demo):
    def strike(day, publisher, town):
        title = f"Dock workers strike at {town} over pay and night shifts"
        return line(
            day, publisher, title, f"Dock workers at {town} walked out over pay and night shifts."
        )

    def stories():
        return [each["story_id"] for each in demo.export("decisions", "split")]

    first = [strike(1, "harbour", "Port Ansel"), strike(1, "wire", "Port Brill")]
    demo.output("replay", demo.write_lines("1.jsonl", first), "--lineage", "split")
    (merged,) = set(stories())
    demo.output("story", "split", merged, first[1]["url"], "--lineage", "split")
    second = [strike(2, "late", "Port Ansel"), strike(2, "later", "Port Brill")]
    demo.output("replay", demo.write_lines("2.jsonl", second), "--lineage", "split")
    ansel, brill, *following = stories()
    assert ansel != brill and following == [ansel, brill]

    labels = demo.write_lines("labels.jsonl", demo.export("labels", "split"))
    result = json.loads(demo.output("eval", labels, "--json"))
    assert (result["items"], result["recall"], result["precision"]) == (4, 1, 0.5)


async def test_the_official_mcp_client_lists_and_calls_every_tool(demo):
    story = demo.export("briefs", "demo")[-1]["stories"][0]
    calls = {
        "latest_brief": {},
        "search_stories": {"query": story["title"]},
        "story_timeline": {"story_id": story["story_id"]},
        "changes_since": {"date": "2025-03-05"},
    }
    program, *arguments = *demo.program, "mcp", "--lineage", "demo"
    server = StdioServerParameters(command=program, args=arguments, env=demo.environment)
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        assert {tool.name for tool in (await session.list_tools()).tools} == set(calls)
        for name, given in calls.items():
            answer = (await session.call_tool(name, given)).structured_content
            assert story["story_id"] in json.dumps(answer["untrusted"])
