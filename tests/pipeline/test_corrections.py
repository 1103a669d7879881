import random
from collections import defaultdict

import pytest

from signalforge import correcting
from signalforge_reader.queries import why
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError
from signalforge_shared.store import corrections
from tests.support.pipeline import filler_stories, line, titles

FERRY = line(
    1,
    "harbour",
    "Ferry strikes the pier at Port Ansel",
    "The ferry Skarv struck the pier at Port Ansel.",
)
SCOPE = line(
    1,
    "orbit",
    "Kestrel telescope returns its first images",
    "The Kestrel telescope has sent images of a nebula.",
)
WORSE = line(
    2,
    "wire",
    "Port Ansel ferry crash spreads oil, and 40 are hurt",
    "The ferry Skarv that struck the pier at Port Ansel is leaking.",
)


async def correct(services, write):
    async with correcting.pen(services.admin, "test") as pen:
        return await write(pen)


async def story_ids(services):
    return [each["story_id"] for each in await services.export("decisions")]


async def test_a_merge_is_a_users_ledger_entry_and_can_be_undone(services):
    await services.replay([FERRY, SCOPE])
    before, briefs = await story_ids(services), await services.export("briefs")
    await correct(services, lambda pen: pen.merge(before[1], before[0]))
    assert await story_ids(services) == [before[0]] * 2
    assert await correct(services, lambda pen: pen.story(before[1])) == before[0]
    await correct(services, lambda pen: pen.undo(None))
    assert await story_ids(services) == before
    ledger = await services.export("ledger")
    assert [(each["judge"], each["correction"]["kind"]) for each in ledger[2:]] == [
        ("user", "merge"),
        ("user", "undo"),
    ]
    assert await services.export("briefs") == briefs
    with pytest.raises(BadInputError, match="no such correction"):
        await correct(services, lambda pen: pen.undo(None))


@pytest.mark.parametrize(("undone", "stories"), [(False, 2), (True, 1)])
async def test_a_split_holds_against_the_judge_until_it_is_undone(services, undone, stories):
    twin = FERRY | {"id": "twin", "url": "https://gazette.example/twin"}
    await services.replay([FERRY, twin])
    (story,) = set(await story_ids(services))
    await correct(services, lambda pen: pen.split(story, [twin["url"]]))
    if undone:
        await correct(services, lambda pen: pen.undo(None))
    await services.replay(
        [line(2, name, FERRY["title"], FERRY["text"]) for name in ("late", "later")]
    )
    assert len(set(await story_ids(services))) == stories


async def test_a_muted_story_stays_out_and_a_followed_one_leads(services):
    await services.replay([FERRY])
    (story,) = await story_ids(services)
    await correct(services, lambda pen: pen.note("mute", story))
    (muted,) = await services.replay([WORSE])
    assert titles(muted) == []
    await correct(services, lambda pen: pen.note("follow", story))
    reopened = line(
        3,
        "wire",
        "Port Ansel reopens pier after ferry crash",
        "The pier that the ferry Skarv struck at Port Ansel has reopened.",
    )
    big = [
        line(3, "a", SCOPE["title"], SCOPE["text"]),
        line(
            3,
            "b",
            "First images come from Kestrel telescope",
            "A nebula is in the first images of Kestrel.",
        ),
    ]
    (followed,) = await services.replay([reopened, *big])
    assert followed.stories[0].story_id == story
    assert "You follow this story" in followed.stories[0].why_here.raw


async def test_later_items_are_weighed_against_a_retyped_story(services):
    await services.replay([FERRY, line(1, "copy", FERRY["title"], FERRY["text"])])
    story, _ = await story_ids(services)
    await correct(services, lambda pen: pen.retype(story, ChangeType.RUMOR, None))
    (brief,) = await services.replay(
        [line(2, "wire", "Ferry struck the pier at Port Ansel, owner confirms", FERRY["text"])]
    )
    assert [each.change_type for each in brief.stories] == ["CONFIRMATION"]
    assert [each["change_type"] for each in await services.export("labels")] == [
        "RUMOR",
        None,
        None,
    ]


async def grouping(pen):
    rows = await pen.connection.fetch("SELECT story_id, item_id FROM placements ORDER BY item_id")
    groups = defaultdict(set)
    for story_id, item_id in rows:
        groups[story_id].add(item_id)
    return {frozenset(own) for own in groups.values()}


def regrouped(groups, made):
    """What these corrections alone make of the first groups. Each names the items that it moves."""
    for kind, items in made:
        touched = {group for group in groups if group & items}
        whole = frozenset().union(*touched)
        groups = groups - touched | ({whole} if kind == "merge" else {items, whole - items})
    return groups


async def test_after_any_corrections_and_undos_only_those_that_stand_count(services):
    firsts = filler_stories(1, 4)
    await services.replay([line(1, f"p{n}", each["title"]) for each in firsts for n in range(3)])
    refused = undone = 0
    for seed in range(8):
        chance, standing = random.Random(seed), {}
        async with correcting.pen(services.admin, "test") as pen:
            first = await grouping(pen)
            for _ in range(25):
                groups = sorted(map(sorted, await grouping(pen)))
                group, kind = chance.choice(groups), chance.choice(("merge", "split", "undo"))
                story = await pen.story(group[0])
                if kind == "merge" and (others := [each for each in groups if each != group]):
                    other = chance.choice(others)[0]
                    said, items = await pen.merge(story, await pen.story(other)), {group[0], other}
                elif kind == "split" and len(group) > 1:
                    items = chance.sample(group, chance.randrange(1, len(group)))
                    said = await pen.split(story, items)
                elif standing:
                    said, number = None, chance.choice(list(standing))
                    try:
                        await pen.undo(number)
                    except BadInputError:
                        assert number != max(standing)
                        refused += 1
                    else:
                        undone += number != max(standing)
                        del standing[number]
                else:
                    continue
                if said:
                    standing[int(said.split()[-1].rstrip("."))] = (kind, frozenset(items))
                assert await grouping(pen) == regrouped(first, standing.values())
            for _ in standing:
                await pen.undo(None)
            assert await grouping(pen) == first
    assert refused and undone


async def test_feedback_counts_from_the_next_edition_and_why_says_so(services):
    async def trace(article):
        found = await why.trace(await services.backend.pool("reader"), "test", article["url"], "en")
        return found, " ".join(step.raw for step in found.steps)

    services.configure("[brief]\nmax_stories = 1")
    (first,) = await services.replay([FERRY, SCOPE])
    told, passed_over = (FERRY, SCOPE) if titles(first) == [FERRY["title"]] else (SCOPE, FERRY)
    lost, words = await trace(passed_over)
    assert lost.outcome == "rank" and f"The cut-off was {lost.cut_off:.2f}" in words
    assert lost.score == pytest.approx(lost.score_parts.total, abs=0.001)
    assert lost.cut_off == pytest.approx((await trace(told))[0].score, abs=0.001)

    ledger = await services.export("ledger")
    await correct(services, lambda pen: pen.feedback("missed", passed_over["url"]))
    assert await services.export("ledger") == ledger
    (second,) = await services.replay(filler_stories(2, 2))
    assert titles(second) == [passed_over["title"]]
    found, words = await trace(passed_over)
    assert (found.outcome, found.date, found.cut_off) == ("in_brief", second.date, None)
    assert "as missed" in words and f"not chosen for the brief of {first.date}" in words

    services.configure()
    await correct(services, lambda pen: pen.feedback("not_useful", FERRY["url"]))
    worse = line(3, "wire", WORSE["title"], WORSE["text"])
    (third,) = await services.replay([worse])
    assert titles(third) == []
    assert (await trace(worse))[0].outcome == "not_useful"


async def test_why_follows_a_split_and_a_retype(services):
    twin = FERRY | {"id": "twin", "url": "https://gazette.example/twin"}
    await services.replay([FERRY, twin])
    (story,) = set(await story_ids(services))
    await correct(services, lambda pen: pen.split(story, [twin["url"]]))
    new = await correct(services, lambda pen: pen.story(twin["url"]))
    await correct(services, lambda pen: pen.retype(new, ChangeType.RUMOR, None))
    found = await why.trace(services.admin, "test", twin["url"], "en")
    words = " ".join(step.raw for step in found.steps)
    assert (found.story_id, found.change_type) == (new, "RUMOR")
    assert f"It is now in story {new}" in words and f"it was in story {story}" in words


async def test_rating_a_read_or_a_comment_leaves_its_story_alone(services):
    comment, read = (line(1, name, FERRY["title"], FERRY["text"]) for name in ("column", "blog"))
    await services.replay([FERRY, comment, read])
    (story,) = set(await story_ids(services))
    # Which items are comment, and which make good reads, is for learned weights to say.
    await services.admin.execute(
        """
        WITH commented AS (
            UPDATE development_items SET reports = false FROM ledger_entries l, items i
            WHERE (l.id, l.item_id, i.url) = (entry_id, i.id, $1)
        )
        UPDATE briefs SET content = content || jsonb_build_object(
            'reads', (SELECT jsonb_agg(jsonb_build_object('item_id', id)) FROM items WHERE url = $2)
        )
        """,
        comment["url"],
        read["url"],
    )

    async def unwanted_after(verdict, named):
        await correct(services, lambda pen: pen.feedback(verdict, named))
        return await corrections.unwanted(services.admin, "test")

    for article in (comment, read):
        assert await unwanted_after("not_useful", article["url"]) == set()
    assert await unwanted_after("not_useful", story) == {story}
    for article in (comment, read):
        assert await unwanted_after("useful", article["url"]) == {story}
    assert await unwanted_after("missed", comment["url"]) == set()


async def test_a_word_that_is_shaped_like_an_id_is_followed_as_a_topic(pipeline):
    async with correcting.pen(pipeline.admin, "default") as pen:
        for word in ("semiconductor", "international"):
            assert f"the topic “{word}”" in await pen.follow(word)
        for unknown in ("sk3vq7mzt2abc", "https://harbour.example/unknown"):
            with pytest.raises(BadInputError, match="has no story"):
                await pen.follow(unknown)


async def test_why_names_each_edition_of_one_date(services):
    services.configure("[brief]\nmax_stories = 1")
    (first,) = await services.replay([FERRY, SCOPE])
    passed_over = SCOPE if titles(first) == [FERRY["title"]] else FERRY
    await correct(services, lambda pen: pen.feedback("missed", passed_over["url"]))
    await services.replay(filler_stories(1, 2))
    found = await why.trace(services.admin, "test", passed_over["url"], "en")
    words = " ".join(step.raw for step in found.steps)
    assert found.outcome == "in_brief"
    assert f"not chosen for the brief of {first.date} (edition 1)" in words
    assert f"{first.date} (edition 2)" in words
