"""What a model editor is shown, and what becomes of what it sends."""

import datetime

import pytest

from signalforge_agent.failures import RefusedError
from signalforge_editor.model import forms
from signalforge_editor.model.desk import Desk
from signalforge_editor.model.outline import Outline
from signalforge_shared.domain.drafts import Submission
from signalforge_shared.domain.ledger import ChangeType
from signalforge_shared.domain.materials import Reported
from signalforge_shared.rendering import briefs, markdown
from tests.support.items import NOON, make_item
from tests.support.materials import evidence_of

FERRY = make_item("Ferry strikes the pier at Port Ansel", "The crash hurt 14 passengers on deck.")
SKIPPER = make_item("Skipper Mara Voss is questioned over the ferry crash")
FARES = make_item("Veldmark raises ferry fares")


@pytest.fixture
def outline():
    shown = Outline(evidence_of([FERRY, SKIPPER], [FARES]))
    shown.whole(2)
    return shown


def brief(outline, *claims, lead=None):
    def said(item):
        return {"text": item.title.raw, "source": outline.handles.of(item.id)}

    stories = [
        {"story": "s0", "must_know": True, "headline": said(FERRY)},
        {"story": "s1", "headline": said(FARES)},
    ]
    stories[0]["claims"] = [said(FERRY) | {"kind": "happened"} | each for each in claims]
    return forms.Brief(stories=stories, lead=[said(FERRY) | {"story": "s0"} | (lead or {})])


def also(outline, item):
    return [{"source": outline.handles.of(item.id)}]


def test_the_outline_has_times_and_what_the_reader_was_to_watch():
    before = NOON.date() - datetime.timedelta(days=1)
    told = Reported(date=before, title="Ferry is adrift", watch="Whether it reaches port")
    evidence = evidence_of([FERRY], types={0: ChangeType.UPDATE}, last_reported=told)
    shown = Outline(evidence).whole(1)
    assert 'watch: "Whether it reaches port"' in shown
    assert f"({FERRY.published:%a %H:%M})" in shown


async def test_a_lead_may_join_two_stories_and_each_quote_can_be_shown(outline):
    text = "A ferry struck the pier at Port Ansel, and Veldmark raised ferry fares."
    desk = Desk(outline)
    await desk.submit_brief(brief(outline, lead={"text": text, "also": also(outline, FARES)}))
    submission = Submission(judge="model", draft=desk.accepted, language="en")
    published = briefs.render(submission, outline.evidence.materials, 1, NOON)
    assert [each.story_id for each in published.lead[0].citations] == ["s0", "s1"]
    page = markdown.render(published, quotes=True)
    assert rf"{text} \[1, 2\]" in page and rf"\[2\] “{FARES.title.raw}”" in page
    assert "“" not in markdown.render(published)


async def test_a_claim_may_name_who_its_story_names_but_cite_no_other_story(outline):
    named = {"text": "The ferry that Mara Voss steered struck the pier."}
    assert await Desk(outline).submit_brief(brief(outline, named)) == "Accepted."
    with pytest.raises(RefusedError, match=r"also\[0\].source: This item is another story's"):
        await Desk(outline).submit_brief(brief(outline, named | {"also": also(outline, FARES)}))


async def test_only_the_faulted_sentence_is_sent_again(outline):
    desk = Desk(outline)
    sent = brief(outline, {"text": "A ferry hit the pier."}, {"text": "The ferry hurt 14 people."})
    with pytest.raises(RefusedError, match=r"^stories\[0\].claims\[1\].text: \"14\" is a typed"):
        await desk.submit_brief(sent)
    (fact,) = outline.evidence.facts_of(FERRY)
    text = f"The ferry crash hurt {{{{{outline.handles.of(fact.id)}}}}} people."
    change = forms.Change(at="stories[0].claims[1].text", text=text)
    await desk.revise_brief(forms.Revision(changes=[change]))
    kept, revised = desk.accepted.stories[0].claims
    assert kept.text.raw == "A ferry hit the pier."
    assert [each.quote for each in revised.citations] == [FERRY.title, FERRY.text]


async def test_a_must_know_story_goes_first_wherever_it_was_put(outline):
    written, desk = brief(outline), Desk(outline)
    await desk.submit_brief(written.model_copy(update={"stories": written.stories[::-1]}))
    assert [story.story_id for story in desk.accepted.stories] == ["s0", "s1"]


async def test_with_no_must_know_story_the_first_becomes_one(outline):
    written, desk = brief(outline), Desk(outline)
    await desk.submit_brief(
        forms.Brief(
            stories=written.stories[1:],
            lead=[written.stories[1].headline.model_dump() | {"story": "s1"}],
        )
    )
    assert [story.must_know for story in desk.accepted.stories] == [True]


async def test_an_editor_is_reminded_once_of_a_story_that_the_reader_asked_for():
    outline = Outline(evidence_of([FERRY], [FARES], asked_for=True))
    outline.whole(2)
    written, desk = brief(outline), Desk(outline)
    shorter = written.model_copy(update={"stories": written.stories[:1]})
    with pytest.raises(RefusedError, match="The reader asked for s1"):
        await desk.submit_brief(shorter)
    assert await desk.submit_brief(shorter) == "Accepted."
