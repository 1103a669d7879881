import pytest

from signalforge import correcting
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.errors import BadInputError
from tests.support.pipeline import line, titles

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
