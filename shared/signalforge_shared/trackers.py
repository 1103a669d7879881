"""The parameters of an address that count its visitors, as against those that name its page.

A tracker that is kept makes a second item, which joins the story of the first. A page's name that
is dropped loses an article. So a parameter that could be either stays, unless the rest of the
address is enough. The lists in URL libraries have no such middle class, and drop `cid=13`.
"""

import re

_ALWAYS = re.compile(
    r"(?:utm|itm|mtm|pk|piwik|matomo|hsa|oly|vero|ga|gad|mc|ml|ns|wt|sr|at|fb|guce|_branch)[._]\w+"
    r"|_+hs\w+|\w*clid|\w*clkid|[gw]braid|srsltid|ig(?:shid|sh)|mibextid|mkt_tok|_g[al]|_bhlid"
    r"|ck_subscriber_id|[nos]cid|[emsi]cmp|s_[ck]id|cmp(?:id)?|intcmp|xtor|ito|oc|si|sh|smid|smtyp"
    r"|ftag|mbid|taid|tpcc|sref|spm|ref_(?:src|url)|guccounter|traffic_source|rss|__twitter_\w+"
    r"|(?:php|j|asp)sess(?:ion)?id|triedRedirect",
    re.IGNORECASE,
)
_SOMETIMES = re.compile(
    r"[cix]id|icid|ref|referr?er|src|source|mod|from|via|feature|share|campaign(?:_?id)?|trk|amp",
    re.IGNORECASE,
)
_SLUG = re.compile(r"(?:[^\W_]+[-_]){3}[^\W_]+")
_SCRIPT = re.compile(r"^/?$|\.(?:php\d?|aspx?|jsp|cgi|cfm|pl|do|action)$", re.IGNORECASE)


def without(query: str, path: str) -> str:
    """The parameters that may name the page at this path."""
    pairs = [pair.partition("=") for pair in query.split("&") if pair]
    pairs = [pair for pair in pairs if not (pair[1] and _ALWAYS.fullmatch(pair[0]))]
    doubtful = [pair for pair in pairs if pair[1] and _SOMETIMES.fullmatch(pair[0])]
    if _SCRIPT.search(path) and len(doubtful) == len(pairs):
        doubtful = []  # nothing else tells this script's pages apart
    elif not names_an_article(path):
        doubtful = [pair for pair in doubtful if not re.search(r"\d", pair[2])]
    dropped = set(doubtful)
    return "&".join("".join(pair) for pair in pairs if pair not in dropped)


def names_an_article(path: str) -> bool:
    """Whether the path spells out a headline, as /2024/ferry-strikes-the-pier does."""
    return bool(_SLUG.search(path[-200:])) and not _SCRIPT.search(path)
