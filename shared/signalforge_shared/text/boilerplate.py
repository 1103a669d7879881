"""What feeds wrap around the news: credits, bylines, footers and pleas."""

import re
from collections.abc import Iterator

from signalforge_shared.text import credits, words
from signalforge_shared.text.spans import Span, trimmed

_FORMATTING = r"</?(?:p|br|b|i|em|strong|a|li|ul|ol|div|span|h\d|blockquote|figure) ?/?>"
_FOOTER_OPENING = re.compile(r"(?:(?<=[\n。])|(?<=[.!?…\]] ))[^\W\d][\w’' ]*[ «„“「]\Z")
_LONGEST_FOOTER_OPENING = 25  # "The post ", in any language
_LONGEST_FOOTER_ENDING = 90  # " appeared first on", and the site's name

_OF_A_FORUM = re.compile(r"^(?:Show|Ask|Tell|Launch) HN|Comments URL: |submitted by\s+/u/")
_POINTS = re.compile(r"Points: (\d{1,6})\b")

# Each pattern has words that it cannot match without, which spare most texts the search.
_WRAPPINGS = [
    (cues, re.compile(pattern, re.MULTILINE))
    for cues, pattern in (
        # Leftover HTML. A bare tag in a sentence is spoken of: "The <br> element".
        (("<",), r"<[a-zA-Z][^<>=]{0,100}=[^<>]{0,2000}>|</?(?:[a-zA-Z][^<>]{0,2000})?\Z"),
        (("<",), rf"(?<! ){_FORMATTING}|{_FORMATTING}(?! [a-z])"),
        (("URL:",), r"(?:Article|Comments) URL: \S*"),
        (("Points:", "Comments:"), r"Points: \d+|# Comments: \d+"),
        (
            ("The post ",),
            r"The post .{0,400}?(?:appeared first|first appeared) on.*|(?<=… )The post .*",
        ),
        (("appeared first on",), r"(?<=[.…\]] )[^.…\n]{0,300} appeared first on .*"),
        (("originally appeared",), r"This (?:article|story|post) originally appeared .*"),
        (("This is a post",), r"This is a post from .*"),
        (("submitted by",), r"submitted by\s+/u/.*"),
        (("Announce Type",), r"arXiv:\S+ Announce Type: \S+\s+Abstract:"),
        (
            ("Read ", "Continue ", "Leer "),
            r"(?:Read (?:[Mm]ore|the (?:full|rest|original)|Full)"
            r"|Continue [Rr]eading|Leer más)\b.*",
        ),
        (
            ("Follow our", "Get our", "Sign up"),
            r"(?:Follow our|Get our|Sign up (?:for|to|here))\b[^.\n]*\.?",
        ),
        # A caption comes before its credit.
        (
            ("(",),
            rf"^.{{0,400}}[.!?\"”] \([^()\n]{{0,60}}{credits.AGENCY}[^()\n]{{0,60}}\)(?!\s*[-–—])",
        ),
        (
            ("By ",),
            r"^By [A-Z][\w.-]+ [A-Z][\w-]+(?: and [A-Z][\w.-]+ [A-Z][\w-]+)?(?=\s+[A-Z(]|$)",
        ),
        # A section's name: "Health | ".
        (("| ",), r"(?:^|(?<=[.!?] ))(?:[A-Z][A-Z ]{2,30}|[A-Z]\w+(?: [a-z]+)?) \| (?=[A-Z])"),
        # Datelines: "LAHORE – ", "SAN FRANCISCO, Nov 17 (Reuters) - ".
        (
            ("-", "–", "—", ":"),
            r"^[A-Z]{4}[A-Z .]{0,20}(?:, [\w. ]{2,20}){0,2} ?(?:\([\w ]{2,20}\))? ?"
            r"(?:[-–—]+ |[–—]|: )"
            r"|^\((?:Reuters|AP|AFP|Bloomberg|CNN)\) ?[-–—]+",
        ),
        (
            ("（", "〔", "【", "("),
            r"[（〔【(][^（〔【()】〕）\n]{0,40}(?:記者|報導|中央社|編譯|編輯|譯者|圖／|翻攝)"
            r"[^()】〕）\n]{0,40}[)】〕）](?:\d{7}\b)?",
        ),
        (("報導",), r"^.{0,16}[／/].{0,8}報導"),
        (("《詳", "【更多", "延伸閱讀"), r"(?:《詳|【更多|延伸閱讀).*"),
    )
]

_NOT_NEWS = re.compile(
    rf"""^(?:{credits.LABEL.replace(" ", "[ ]")}|{credits.BYLINE.replace(" ", "[ ]")}
         |Welcome\ to|Thanks\ for\ reading|Subscribe\b
         |Follow\ |Click\ here|Share\ this|Listen\ to|Email\ (?:us|our)|Related:|See\ also
         |Also\ read|Source:|Note:|Updated?:
         |Advertisement|Sponsored|Copyright|©|[▲▼↑|])
      | \ \|\ | https?://|\bwww\.
      | \b(?:[Oo]ur|[Tt]his|[Tt]he\ daily)\ (?:\w+\ ){{0,2}}(?:newsletter|RSS\ feed)\b
      | \b[Ss]ign\ up\ (?:here|now|for\ our)|[Ss]ubscribe\ (?:here|now|to\ our)
      | [Aa]ll\ rights\ reserved
      | affiliate\ (?:link|commission)|(?:enable|accept)\ (?:JavaScript|cookies)
      | 快?訂閱[【Y]|請見影片|不漏接|點我|請點|下載APP|版權所有|不得轉載|圖[／/]|示意圖|責任編輯""",
    re.VERBOSE,
)


def is_from_a_forum(wording: str) -> bool:
    """Whether it has the marks that the feeds of Hacker News and Reddit put on a posted link."""
    return bool(_OF_A_FORUM.search(wording))


def points_in(wording: str) -> int | None:
    """The votes that a feed of Hacker News gives for a link."""
    found = _POINTS.search(wording) if "Comments URL: " in wording else None
    return int(found[1]) if found else None


def around(text: str, title: str = "") -> list[Span]:
    """The stretches of a text that are left when its wrapping is taken away."""
    cuts = [
        match.span()
        for cues, pattern in _WRAPPINGS
        if any(cue in text for cue in cues)
        for match in pattern.finditer(text)
    ]
    cuts = sorted([*cuts, *credits.find(text), *_footers(text, title.strip())])
    stretches = []
    start = 0
    for cut_start, cut_end in [*cuts, (len(text), len(text))]:
        if cut_start > start:
            stretches.append(trimmed(text, start, cut_start))
        start = max(start, cut_end)
    return [stretch for stretch in stretches if stretch.text]


def _footers(text: str, title: str) -> Iterator[tuple[int, int]]:
    """ "The post TITLE appeared first on SITE", in any language: it ends a text, around its title."""
    if len(title.split()) < 3 and not (len(title) >= 6 and words.is_chinese(title)):
        return
    at = text.find(title, 1)
    while at > 0:
        after = at + len(title)
        ending = text[after : after + _LONGEST_FOOTER_ENDING + 1].partition("\n")[0]
        opening = _FOOTER_OPENING.search(text, max(0, at - _LONGEST_FOOTER_OPENING), at)
        if opening and len(ending.strip(" .")) > 0 and len(ending) <= _LONGEST_FOOTER_ENDING:
            yield opening.start(), after + len(ending)
        at = text.find(title, after)


def is_boilerplate(sentence: str) -> bool:
    """Whether a whole sentence is about the feed or the page, and not about the world."""
    return bool(_NOT_NEWS.search(sentence))
