"""The parameters of an address that count its visitors, as against those that name its page.

A tracker that is kept makes a second item, which joins the story of the first. A page's name that
is dropped loses an article. So a parameter that could be either stays, unless the rest of the
address is enough. The lists in URL libraries have no such middle class, and drop `cid=13`.
"""

import re

_ALWAYS = re.compile(
    r"(?:utm|itm|mtm|piwik|matomo|hsa|oly|vero|gad|guce|_branch)[._]\w+|mc_[ce]id|wt\.\w+|_+hs\w+"
    r"|[a-z]{1,3}clid|\w*clkid|[gw]braid|srsltid|ig(?:shid|sh)|mibextid|mkt_tok|_g[al]|_bhlid|_kx"
    r"|epik|li_fat_id|rdt_cid|ck_subscriber_id|s_[ck]id|intcmp|xtor|smtyp|ftag|tpcc|ref_(?:src|url)"
    r"|guccounter|traffic_source|__twitter_\w+|(?:php|j|asp)sess(?:ion)?id|triedRedirect",
    re.IGNORECASE,
)
# Trackers give these a word or a token. With a plain number, as in `sr_no=7`, they may name a page.
_MOSTLY = re.compile(
    r"(?:pk|ga|mc|ml|ns|wt|sr|at|fb|sc|trk)_\w+|[nos]cid|[emsi]cmp|cmp(?:id)?|ito|oc|si|sh|smid"
    r"|mbid|taid|sref|spm|rss",
    re.IGNORECASE,
)
_SOMETIMES = re.compile(
    r"[cix]id|icid|ref|referr?er|src|source|mod|from|via|feature|share|campaign(?:_?id)?|trk|amp",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_SLUG = re.compile(r"(?:[^\W_]+[-_]){3}[^\W_]+")
_AFTER_A_SLUG = re.compile(r"\d|^(?:amp|index\.html?)$")
_SHORTEST_TOKEN = 30
_LONGEST_PATH = 200
_SCRIPT = re.compile(r"^/?$|\.(?:php\d?|aspx?|jsp|cgi|cfm|pl|do|action)$", re.IGNORECASE)


def without(query: str, path: str) -> str:
    """The parameters that may name the page at this path."""
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    if not pairs:
        return ""
    is_named = names_an_article(path)

    def is_tracker(name: str, value: str) -> bool:
        may_name_the_page = not is_named and value.isdigit() and value not in ("0", "1")
        return bool(_ALWAYS.fullmatch(name) or (_MOSTLY.fullmatch(name) and not may_name_the_page))

    pairs = [pair for pair in pairs if not (pair[1] and is_tracker(pair[0], pair[2]))]
    doubtful = [pair for pair in pairs if pair[1] and _SOMETIMES.fullmatch(pair[0])]
    if _SCRIPT.search(path) and len(doubtful) == len(pairs):
        doubtful = []  # nothing else tells this script's pages apart
    elif not is_named:
        doubtful = [pair for pair in doubtful if not re.search(r"\d", pair[2])]
    if _SCRIPT.search(path):  # there it is the module, and each module counts its pages from one
        doubtful = [pair for pair in doubtful if pair[0] != "mod"]
    dropped = set(doubtful)
    return "&".join("".join(pair) for pair in pairs if pair not in dropped)


def without_session(path: str) -> str:
    """Java's servers put a visitor's session in the path."""
    return _SESSION_IN_PATH.sub("", path)


def names_an_article(path: str) -> bool:
    """Whether the path spells out a headline, as /2024/ferry-strikes-the-pier does, or a long id.

    In /news-and-press-releases/view, the words are only a section's.
    """
    parts = path[-_LONGEST_PATH:].strip("/").split("/")
    is_a_token = len(parts[-1]) >= _SHORTEST_TOKEN and bool(re.search(r"\d", parts[-1]))
    while len(parts) > 1 and not _SLUG.search(parts[-1]) and _AFTER_A_SLUG.search(parts[-1]):
        parts.pop()
    return (bool(_SLUG.search(parts[-1])) or is_a_token) and not _SCRIPT.search(path)
