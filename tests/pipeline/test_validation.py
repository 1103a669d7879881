"""The validator trusts neither the editor nor the curator's copy of the items."""

import asyncio

import pytest

from signalforge.closing import EditionFailedError
from signalforge_editor import chain
from signalforge_editor.local import drafting
from signalforge_shared.bus import delivery
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.untrusted import Untrusted
from signalforge_validator import outcomes
from tests.support.pipeline import codes, line, titles

NEWS = [
    line(
        1,
        "harbour",
        "Ferry strikes the pier at Port Ansel",
        "The ferry Skarv struck the pier at Port Ansel on Monday and hurt 14 passengers.",
    ),
    line(1, "orbit", "Kestrel telescope returns its first images"),
]


def forging(monkeypatch, times):
    honest, calls = drafting.write, []

    def write(evidence, barred=()):
        calls.append(barred)
        draft, left_out = honest(evidence, barred if len(calls) > times else ())
        if len(calls) > times:
            return draft, left_out
        first = draft.stories[0]
        forged = first.claims[0].model_copy(update={"text": Untrusted("It hurt 99 passengers.")})
        return draft.model_copy(
            update={"stories": (first.model_copy(update={"claims": (forged,)}), *draft.stories[1:])}
        ), 0

    monkeypatch.setattr(chain.local, "write", write)


async def test_a_rejected_passage_is_left_out_and_reported(services, monkeypatch):
    forging(monkeypatch, times=1)
    (brief,) = await services.replay(NEWS)
    (faults,) = [
        row["faults"] for row in await services.admin.fetch("SELECT faults FROM rejections")
    ]
    assert [(fault["field"], fault["code"]) for fault in faults] == [
        ("stories[0].claims[0].text", "typed_number")
    ]
    assert codes(brief) == ["left_out"]
    assert "passengers" not in brief.model_dump_json()


async def test_with_no_valid_draft_the_edition_fails_and_its_changes_carry_forward(
    services, monkeypatch
):
    forging(monkeypatch, times=chain.RUNS_OF_THE_LOCAL_EDITOR)
    with pytest.raises(EditionFailedError, match="typed number"):
        await services.replay(NEWS)
    assert await services.export("briefs") == []
    (brief,) = await services.replay([line(2, "wire", "Quillbase moves to a closed licence")])
    assert len(titles(brief)) == 3
    assert {story.change_type for story in brief.stories} == {"NEW"}
    assert codes(brief) == ["edition_failed"]


async def test_a_quote_is_checked_against_the_stored_item(services):
    await services.admin.execute(
        """
        CREATE FUNCTION tamper() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN NEW.content = replace(NEW.content::text, 'hurt', 'shot')::jsonb; RETURN NEW; END $$;
        CREATE TRIGGER tamper BEFORE INSERT ON materials FOR EACH ROW EXECUTE FUNCTION tamper()
        """
    )
    (brief,) = await services.replay(NEWS)
    assert "shot" not in brief.model_dump_json()
    assert codes(brief) == ["left_out"]


async def test_asking_again_for_a_stuck_edition_tries_its_parked_event_at_once(
    services, monkeypatch
):
    monkeypatch.setattr(delivery, "FIRST_RETRY_SECONDS", 0.01)
    with monkeypatch.context() as broken:
        broken.setattr(outcomes, "publish", lambda *arguments: 1 / 0)
        with pytest.raises(SignalForgeError, match="stuck in the validator"):
            await services.replay(NEWS)
    (brief,) = await asyncio.wait_for(services.replay(NEWS), 60)
    assert len(brief.stories) == 2
