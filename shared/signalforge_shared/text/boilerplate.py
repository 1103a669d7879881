"""What feeds wrap around the news: credits, bylines, footers and pleas."""

import re

from signalforge_shared.text.spans import Span, trimmed

_AGENCY = r"\b(?:Getty Images|AP|AFP|Reuters|REUTERS|Canadian Press|Shutterstock|EPA|PA)\b"
_CREDIT = r"(?:Photo(?:graph)?(?: [Ii]llustration)?|Image|Illustration|Screenshot|Credit)(?: by|:) "
_FULL_CREDIT = (
    rf"{_CREDIT}(?:[^.\n]{{0,90}}(?:Getty Images|Unsplash)|[^.\n/]{{0,50}}/ The [A-Z]\w+)"
)

# Each pattern has words that it cannot match without, which spare most texts the search.
_WRAPPINGS = [
    (cues, re.compile(pattern, re.MULTILINE))
    for cues, pattern in (
        (("<",), r"</?[a-zA-Z][^<>]{0,2000}(?:>|\Z)|</?\Z"),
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
        (("(",), rf"^.{{0,400}}[.!?\"”] \([^()\n]{{0,60}}{_AGENCY}[^()\n]{{0,60}}\)(?!\s*[-–—])"),
        (("| ",), rf"^.{{0,300}}\| (?={_CREDIT}|[^|.\n]{{0,60}}{_AGENCY})"),
        (("Photo", "Image", "Illustration", "Screenshot", "Credit"), _FULL_CREDIT),
        (("Image: ",), r"Image: (\w+(?: \w+)?) (?=\1)"),
        (
            ("By ",),
            r"^By [A-Z][\w.-]+ [A-Z][\w-]+(?: and [A-Z][\w.-]+ [A-Z][\w-]+)?(?=\s+[A-Z(]|$)",
        ),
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
    rf"""^(?:{_CREDIT.replace(" ", "[ ]")}|Welcome\ to|Thanks\ for\ reading|Subscribe\b
         |Follow\ |Click\ here|Share\ this|Listen\ to|Email\ (?:us|our)|Related:|See\ also
         |Also\ read|Source:|Note:|Updated?:
         |Advertisement|Sponsored|Copyright|©|[▲▼↑|])
      | https?://|\bwww\.
      | \b(?:[Oo]ur|[Tt]his|[Tt]he\ daily)\ (?:\w+\ ){{0,2}}(?:newsletter|RSS\ feed)\b
      | \b[Ss]ign\ up\ (?:here|now|for\ our)|[Ss]ubscribe\ (?:here|now|to\ our)
      | [Aa]ll\ rights\ reserved
      | affiliate\ (?:link|commission)|(?:enable|accept)\ (?:JavaScript|cookies)
      | 快?訂閱[【Y]|請見影片|不漏接|點我|請點|下載APP|版權所有|不得轉載|圖[／/]|示意圖|責任編輯""",
    re.VERBOSE,
)


def around(text: str) -> list[Span]:
    """The stretches of a text that are left when its wrapping is taken away."""
    cuts = sorted(
        match.span()
        for cues, pattern in _WRAPPINGS
        if any(cue in text for cue in cues)
        for match in pattern.finditer(text)
    )
    stretches = []
    start = 0
    for cut_start, cut_end in [*cuts, (len(text), len(text))]:
        if cut_start > start:
            stretches.append(trimmed(text, start, cut_start))
        start = max(start, cut_end)
    return [stretch for stretch in stretches if stretch.text]


def is_boilerplate(sentence: str) -> bool:
    """Whether a whole sentence is about the feed or the page, and not about the world."""
    return bool(_NOT_NEWS.search(sentence))
