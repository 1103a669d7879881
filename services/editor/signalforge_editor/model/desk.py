"""The model editor's tools. They reach nothing but the materials."""

import re
from collections.abc import Sequence

from signalforge_agent import fences
from signalforge_agent.failures import RefusedError
from signalforge_agent.toolbox import Arguments
from signalforge_editor import parts
from signalforge_editor.model import forms
from signalforge_editor.model.checking import Checker
from signalforge_editor.model.outline import Outline
from signalforge_shared import rules
from signalforge_shared.domain.drafts import Draft, DraftClaim, Fault
from signalforge_shared.domain.items import Item

_FAULTS_SHOWN = 30
_OPENING_SHOWN = 40  # characters of a faulted sentence
# A draft that loses more of its stories than this is not worth having.
_MOST_LOST = 0.5
# The names by which the model knows a draft's fields.
_FIELDS = {
    "story_id": "story",
    "item_id": "source",
    "analysis": "why_it_matters",
    "watch": "what_to_watch",
}
_OWN_FIELDS = {known: own for own, known in _FIELDS.items()}


class StoryName(Arguments):
    story: str


class SourceName(Arguments):
    source: str


class Desk:
    def __init__(self, outline: Outline, checker: Checker | None = None) -> None:
        self._outline, self._handles, self._evidence = outline, outline.handles, outline.evidence
        self._reader = forms.Reader(self._evidence, self._handles)
        self._checker = checker
        self._latest: Draft | None = None
        self.accepted: Draft | None = None

    async def read_materials(self, named: StoryName) -> str:
        """Read a story with all of its sources."""
        if not (story := self._evidence.stories.get(self._handles.require(named.story))):
            raise RefusedError("That is not a story of the materials.")
        return self._outline.story(story, sources=len(story.item_ids))

    async def read_source(self, named: SourceName) -> str:
        """Read a source in full."""
        return self._outline.full_source(self._item(named.source))

    async def read_source_facts(self, named: SourceName) -> str:
        """List a source's numbers, with their units and times."""
        return self._outline.facts(self._item(named.source))

    async def submit_brief(self, brief: forms.Brief) -> str:
        """Submit the whole brief. If it breaks a rule, you are told where."""
        return await self._consider(self._reader.draft(brief))

    async def revise_brief(self, revision: forms.Revision) -> str:
        """Replace or remove the faulted parts of your brief. All else stands."""
        if not self._latest:
            raise RefusedError("There is nothing to revise yet. Use submit_brief.")
        own, stories = parts.of(self._latest), parts.stories_of(self._latest)
        replaced, removed = {}, set()
        for change in revision.changes:
            path = parts.path_of(_renamed(change.at.strip(), _OWN_FIELDS))
            if (path in own or path in stories) and not change.text.strip():
                removed.add(path)
            elif path in own:
                replaced[path] = self._reader.revised(own[path], change)
            else:
                raise RefusedError(f"The brief has no sentence at {fences.quoted(change.at, 60)}.")
        return await self._consider(parts.changed(self._latest, replaced, removed))

    async def salvage(self) -> tuple[Draft, int] | None:
        """The latest draft without its faulted parts, and how many those were."""
        if not (draft := self._latest):
            return None
        fewest, lost = len(draft.stories) * (1 - _MOST_LOST), 0
        # To remove a story may fault the lead that cites it, so this goes on until none is left.
        while faults := await self._faults(draft):
            paths = {parts.path_of(fault.field) for fault in faults}
            if None in paths:
                return None
            smaller = parts.changed(draft, {}, set(filter(None, paths)))
            if smaller == draft or len(smaller.stories) < fewest:
                return None
            draft, lost = smaller, lost + len(paths)
        return draft, lost

    async def _consider(self, draft: Draft) -> str:
        is_first, self._latest = self._latest is None, draft
        told = {story.story_id for story in draft.stories}
        lacking = [
            s for s in self._evidence.stories.values() if s.asked_for and s.story_id not in told
        ]
        # It is said only once, since a story may have no sentence that could pass the rules.
        if lacking and is_first:
            named = ", ".join(self._outline.handles.of(story.story_id) for story in lacking)
            raise RefusedError(f"The reader asked for {named}. Submit the brief again with them.")
        if not (faults := await self._faults(draft)):
            self.accepted = draft
            return "Accepted."
        if all(parts.path_of(fault.field) in parts.of(draft) for fault in faults):
            advice = "Send only these parts to revise_brief, fixed or emptied."
        else:
            advice = "Fix these, and submit the whole brief again."
        raise RefusedError("\n".join([*self._listed(faults[:_FAULTS_SHOWN], draft), advice]))

    async def _faults(self, draft: Draft) -> list[Fault]:
        faults = rules.check(draft, self._evidence)
        if faults or not self._checker:
            return faults
        return await self._checker.faults(draft)

    def _listed(self, faults: Sequence[Fault], draft: Draft) -> list[str]:
        """Each shows how its sentence opens, since a removal renumbers those after it."""
        own, lines = parts.of(draft), []
        for fault in faults:
            line = f"{_renamed(fault.field, _FIELDS)}: {fault.message}"
            if isinstance(part := own.get(parts.path_of(fault.field) or ""), DraftClaim):
                line += f" ({fences.quoted(self._with_handles(part.text.raw), _OPENING_SHOWN)})"
            lines.append(self._with_handles(line))
        return lines

    def _with_handles(self, text: str) -> str:
        def handle(fact: re.Match[str]) -> str:
            return self._handles.of(fact[0]) if fact[0] in self._evidence.facts else fact[0]

        return re.sub(r"(?<=\{\{)f\w+", handle, text)

    def _item(self, handle: str) -> Item:
        if not (item := self._evidence.items.get(self._handles.require(handle))):
            raise RefusedError("That is not a source of the materials.")
        return item


def _renamed(field: str, names: dict[str, str]) -> str:
    return ".".join(names.get(part, part) for part in field.split("."))
