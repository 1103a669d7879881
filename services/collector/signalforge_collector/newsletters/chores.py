"""Takes away what a newsletter says about itself: the way out, the web version and the footer.

A story's link may be asked for, so a link that unsubscribes must never be taken for one.
"""

import re
from collections.abc import Collection, Sequence

from signalforge_collector.newsletters.blocks import Block, Link

# The law makes senders offer a way out, and they do so in set words.
_LEAVING = re.compile(
    r"unsubscribe|opt.?out|abmelden|abbestellen|désabonner|désinscrire|darse de baja"
    r"|取消訂閱|取消订阅|退訂|退订|配信停止",
    re.IGNORECASE,
)
_LEAVING_ADDRESS = re.compile(r"[/.?&=](?:unsub(?:scribe)?|opt.?out)(?![\w-])", re.IGNORECASE)
_ADDRESSES_THE_READER = re.compile(
    r"^\W*(?:to )?unsubscribe|\b(?:you|your|me|us|our|here|this|these)\b", re.IGNORECASE
)
_WHY_IT_CAME = re.compile(r"\byou(?:['’]re| are)? receiv(?:ed|ing) this\b", re.IGNORECASE)
_ERRAND = re.compile(
    r"\W*(?:(?:view|read|open)(?: \w+){0,5} (?:browser|online|app|web)"
    r"|(?:manage|update|change)(?: \w+){0,2} (?:preferences|subscriptions?|profile|settings)"
    r"|(?:subscribe|sign up|advertise|upgrade|forward)(?: (?:here|now|with us|to paid|to a friend))?"
    r"|privacy policy|.{0,6}(?:瀏覽器|網頁版).{0,6})\W*",
    re.IGNORECASE,
)
_HEADLINE = 28  # bytes
_POINTER = 12  # characters, as in "here" and "this link"
_AROUND_AN_ERRAND = 60
_LONGEST_NOTICE = 400
_LONGEST_FOOTER = 800


def removed(blocks: Sequence[Block], ways_out: Collection[str]) -> list[Block]:
    """The blocks with a rule in place of each chore. `ways_out` has addresses that unsubscribe."""
    kept = []
    left = sum(len(block.text) for block in blocks)
    whole = left
    for block in blocks:
        left -= len(block.text)
        is_notice = _offers_a_way_out(block, ways_out) or _WHY_IT_CAME.search(block.text)
        if is_notice and left < min(_LONGEST_FOOTER, whole / 2):
            break
        kept.append(Block() if is_notice or _is_an_errand(block) else block)
    return kept


def _offers_a_way_out(block: Block, ways_out: Collection[str]) -> bool:
    if any(link.url in ways_out or _LEAVING_ADDRESS.search(link.url) for link in block.links):
        return True
    if len(block.text) > _LONGEST_NOTICE or not _LEAVING.search(block.text):
        return False
    if block.title_url:  # a headline may be about unsubscribing, too
        is_short = len(block.title.encode()) < _HEADLINE
        return bool(_LEAVING.search(block.title)) and (
            is_short or bool(_ADDRESSES_THE_READER.search(block.title))
        )
    return any(map(_could_lead_out, block.links))


def _could_lead_out(link: Link) -> bool:
    return len(link.text) < _POINTER or bool(_LEAVING.search(link.text))


def _is_an_errand(block: Block) -> bool:
    said = [link.text or block.text.rstrip(":") for link in block.links]
    is_all_it_says = len(block.text) - sum(map(len, said)) < _AROUND_AN_ERRAND
    return is_all_it_says and any(map(_ERRAND.fullmatch, said))
