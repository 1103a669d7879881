"""Takes away a newsletter's advertisements, by the labels that the law makes senders give them."""

import itertools
import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from signalforge_collector.newsletters.blocks import Block

_LABEL = (
    r"sponsor(?:ed|s)?(?: (?:content|post|link|message|section))?"
    r"|(?:paid|partner|promoted) (?:content|post|link|message)|promoted"
    r"|advert(?:isement|orial)?|ad|anzeige|werbung|publicité|sponsorisé|publicidad|patrocinado"
    r"|廣告|广告|広告|贊助(?:內容|商)?|赞助|業配"
)
_WHOSE = r"(?:our|today['’]s|this week['’]s)"
_THIS_ISSUE = r"(?:(?:this|today['’]s) [\w'’ ]{0,30} (?:is|was) )?"
# A line that heads an advertisement.
_HEADING = re.compile(
    rf"\W*(?:{_LABEL}|(?:(?:a )?(?:message|word|note) )?(?:from )?{_WHOSE} (?:sponsor|partner)s?"
    r"(?:\W.{0,40})?)\W*",
    re.IGNORECASE,
)
# A line that names the sponsor. It may head an advertisement, or be only a masthead.
_CREDIT = re.compile(
    rf"\W*{_THIS_ISSUE}(?:(?:sponsored|presented|brought to you|supported) by|together with"
    r"|in partnership with|a message from)\b\W*(?P<name>\w*).{0,30}",
    re.IGNORECASE,
)
# A line that closes an advertisement with the sponsor's name.
_SIGNATURE = re.compile(r"(?:[A-Z\d]\S* ){1,3}(?:sponsor|SPONSOR)")
# A label within the advertisement's own title or paragraph.
_TAG = re.compile(
    rf"[(\[（【](?:{_LABEL})[)\]）】]|^\W*(?:{_LABEL})\s?(?:[:：|｜]|[-–—] )"
    rf"|^\W*{_THIS_ISSUE}(?:sponsored|brought to you) by\b|^本期.{{0,12}}由.{{1,30}}[贊赞]助"
    rf"|\bthank(?:s| you)(?: to|,)? {_WHOSE} sponsors?\b|\bthanks? .{{1,40}} for sponsoring\b"
    rf"|^\W*{_WHOSE} sponsor(?: this week| today)?(?: is\b|:)",
    re.IGNORECASE,
)
# The name that a template gives to an advertisement's box.
_BOX_NAME = re.compile(
    r"(?:^|[\s_-])(?:sponsor(?:ed|ship)?|advert(?:isement)?|ad)(?:$|[\s_-])", re.I
)
_MOST_BLOCKS = 5
_LARGEST_BOX = 1500  # characters
_FARTHEST = 20  # blocks


def removed(blocks: Sequence[Block]) -> tuple[list[Block], int]:
    """The blocks with rules in place of each advertisement, and how many of those there were."""
    taken: set[int] = set()
    count = 0
    for at in range(len(blocks)):
        if at not in taken and (advert := _labelled_at(blocks, at)):
            count += 1
            taken.update(advert)
    return [Block() if at in taken else block for at, block in enumerate(blocks)], count


def _labelled_at(blocks: Sequence[Block], at: int) -> list[int]:
    """The places of the advertisement that this block labels, if it does."""
    block = blocks[at]
    if named := _named_box(blocks, at):
        return named
    if _HEADING.fullmatch(block.text):
        return [at, *(_box(blocks, at) or _run(blocks, at + 1))]
    if credit := _CREDIT.fullmatch(block.text):
        pitch = [n for n in _box(blocks, at) or _run(blocks, at + 1) if n != at]
        return [at, *pitch] if _mention(credit["name"], [blocks[n] for n in pitch]) else [at]
    if _SIGNATURE.fullmatch(block.text) and not block.title_url:
        titles = (n for n in reversed(range(max(at - _MOST_BLOCKS, 0), at)) if blocks[n].title)
        return list(range(next(titles, at), at + 1))
    has_badge = block.title and _HEADING.fullmatch(_beside_the_link(block))
    if has_badge or _TAG.search(block.text) or any(link.sponsored for link in block.links):
        return _run(blocks, at) if block.title else [at]
    return []


def _beside_the_link(block: Block) -> str:
    return block.text.replace(block.links[0].text, "", 1) if block.links else ""


def _named_box(blocks: Sequence[Block], at: int) -> list[int]:
    for box in blocks[at].boxes:
        if _BOX_NAME.search(f"{box.get('class', '')} {box.get('id', '')}"):
            inside = _inside(blocks, at, box)
            return inside if _is_one_entry(blocks, inside) else []
    return []


def _mention(name: str, blocks: Sequence[Block]) -> bool:
    said = (text for block in blocks for text in (block.text, *(each.url for each in block.links)))
    return bool(name) and any(name.casefold() in text.casefold() for text in said)


def _box(blocks: Sequence[Block], at: int) -> list[int]:
    """The blocks in the smallest box around a label, if that box holds no more than one entry."""
    for box in blocks[at].boxes:
        if len(inside := _inside(blocks, at, box)) > 1:
            return inside if _is_one_entry(blocks, inside) else []
    return []


def _inside(blocks: Sequence[Block], at: int, box: HtmlElement) -> list[int]:
    """The blocks in a box around this one, as far as an advertisement could reach."""
    near = range(max(at - _FARTHEST, 0), min(at + _FARTHEST, len(blocks)))
    return [n for n in near if box in blocks[n].boxes]


def _is_one_entry(blocks: Sequence[Block], places: list[int]) -> bool:
    if len({blocks[n].title_url for n in places if not _is_label(blocks[n])} - {""}) > 1:
        return False
    size = sum(len(blocks[n].text) for n in places)
    is_small = size < _LARGEST_BOX and len(places) < _FARTHEST
    return is_small and size < sum(len(block.text) for block in blocks) / 2


def _is_label(block: Block) -> bool:
    return bool(_HEADING.fullmatch(block.text) or _CREDIT.fullmatch(block.text))


def _run(blocks: Sequence[Block], start: int) -> list[int]:
    """An advertisement without a box ends with the last link to its advertiser."""
    nearby = range(start, min(start + _MOST_BLOCKS, len(blocks)))
    places = list(itertools.dropwhile(lambda at: blocks[at].is_rule, nearby))
    target, length = "", 1
    for count, at in enumerate(places, 1):
        block = blocks[at]
        if block.is_rule or (count > 1 and _begins_another(block, target)):
            break
        target = target or next((link.url for link in block.links), "")
        is_its_blurb = count == 2 and not blocks[places[0]].after_title
        if is_its_blurb or any(link.url == target for link in block.links):
            length = count
    return places[:length]


def _begins_another(block: Block, target: str) -> bool:
    return bool(block.title) and (block.title_url != target if target else not block.title_url)
