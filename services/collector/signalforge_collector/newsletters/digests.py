"""Tells a digest of links from an essay, and splits a digest into its stories."""

import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from signalforge_collector.newsletters.blocks import Block
from signalforge_shared.text import sentences

_FEWEST_STORIES = 2
_FEWEST_SECTIONS = 3  # if only links within their text show them to be stories
_LONGEST_BLURB = 900  # characters
_LONGEST_BUTTON = 30
_BEFORE_A_POINTER = re.compile(r"(.*\w.?[.!?。！？][”\"」]?)[\s(\[（|–—-]*")
_READING_TIME = re.compile(r"\s*\(\d+[- ]min(?:ute)?s?(?: \w+)?\)$", re.IGNORECASE)


@dataclass
class Story:
    title: str
    url: str = ""
    """The link of its title or its button."""
    paragraphs: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    """The links within its paragraphs."""
    is_note: bool = False
    """It had no title, and its first sentence stands for one."""

    @property
    def link(self) -> str:
        """A longer section that cites something is the sender's own writing, and has none."""
        is_a_blurb = len(self.paragraphs) == 1 or (len(self.paragraphs), len(set(self.cited))) == (
            2,
            1,
        )
        return self.url or (self.cited[0] if self.cited and is_a_blurb else "")

    @property
    def size(self) -> int:
        return len(self.title) + sum(map(len, self.paragraphs))


def stories(blocks: Sequence[Block]) -> list[Story]:
    """Empty unless short texts with a link each make up most of the mail."""
    found = [story for story in _sections(blocks) if story.link and story.title]
    is_enough = len(found) >= _FEWEST_SECTIONS or sum(bool(s.url) for s in found) >= _FEWEST_STORIES
    if not is_enough:
        return []
    # Nothing marks the end of the last story, so the sender's farewell would run into it.
    del found[-1].paragraphs[max(len(story.paragraphs) for story in found[:-1]) :]
    sizes = [story.size for story in found]
    is_most = sum(sizes) * 2 >= sum(len(block.text) for block in blocks)
    return found if is_most and statistics.median(sizes) <= _LONGEST_BLURB else []


def _sections(blocks: Sequence[Block]) -> list[Story]:
    sections = [Story("")]
    for block in blocks:
        last = sections[-1]
        if block.is_rule:
            sections.append(Story(""))
        elif _is_button(block, last):
            last.url = last.url or block.links[0].url
        elif block.title and not (last.url and block.title_url == last.url):
            title = _READING_TIME.sub("", block.title).rstrip(":：")
            sections.append(Story(title, block.title_url))
            _add(_without_pointer(block, block.after_title), block, sections[-1])
        elif _is_a_note(block, last):
            title, *rest = [
                each.text for each in sentences.split(_without_pointer(block, block.text))
            ]
            paragraphs = [" ".join(rest)] if rest else []
            sections.append(
                Story(title.rstrip(".。"), block.links[0].url, paragraphs, is_note=True)
            )
        else:
            _add(_without_pointer(block, block.text), block, last)
    return sections


def _is_a_note(block: Block, above: Story) -> bool:
    """A story without a title: a point in a list, or a paragraph that closes with its source."""
    if len(block.links) != 1 or not re.search(r"\w", block.text):
        return False
    if block.in_list:
        is_in_a_story = above.title and above.paragraphs and (above.url or above.cited)
        return above.is_note or not is_in_a_story
    is_its_blurb = above.title and not (above.paragraphs or above.is_note)
    is_elsewhere = block.links[0].url != above.url and (above.is_note or not above.url)
    return not is_its_blurb and is_elsewhere and _without_pointer(block, block.text) != block.text


def _without_pointer(block: Block, text: str) -> str:
    """Without a link such as "Read more" or "(Courier)" that follows its last sentence."""
    label = block.links[-1].text if block.links else ""
    if not 0 < len(label) < _LONGEST_BUTTON:
        return text
    before, _, after = text.rpartition(label)
    said = _BEFORE_A_POINTER.fullmatch(before)
    return said[1] if said and not re.search(r"[\w.。]", after) else text


def _add(text: str, block: Block, story: Story) -> None:
    if text and not _READING_TIME.fullmatch(text):
        story.paragraphs.append(text)
    story.cited += [link.url for link in block.links]


def _is_button(block: Block, story: Story) -> bool:
    """A "Read more", or a bare address, that closes the story above it."""
    if len(block.links) != 1 or not story.title or block.in_list:
        return False
    (link,) = block.links
    if not block.text or link.text.startswith("http"):
        return len(block.text) <= len(link.text)
    is_alone = len(block.text.encode()) < min(_LONGEST_BUTTON, len(link.text.encode()) + 6)
    return is_alone and bool(story.paragraphs) and story.url in ("", link.url)
