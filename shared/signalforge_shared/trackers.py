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
_ID = re.compile(r"[cix]id", re.IGNORECASE)
_CODE = re.compile(r"[A-Za-z]{0,3}-?\d+")
_SMALL_NUMBER = re.compile(r"\d{1,3}")
# These choose how a page is shown, and not which.
_PRESENTATION = re.compile(
    r"lang(?:uage)?|lng|locale|hl|page|print|format|mode|theme|view|action", re.IGNORECASE
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_SLUG = re.compile(r"(?:[^\W_]+[-_]){3}[^\W_]+")
_SECTION = re.compile(
    r"[-_](?:news|releases?|announcements?|articles?|stories|events|notices?|publications?|updates"
    r"|media|press|archives?|details?|list|view)(?:\.html?)?$",
    re.IGNORECASE,
)
_LONGEST_SECTION = 5  # words
_AFTER_A_SLUG = re.compile(r"\d|^(?:amp|index\.html?)$")
_SHORTEST_TOKEN = 30
_LONGEST_PATH = 200
_SCRIPT = re.compile(r"^/?$|\.(?:php\d?|aspx?|jsp|cgi|cfm|pl|do|action)$", re.IGNORECASE)


def without(query: str, path: str) -> str:
    """The parameters that may name the page at this path."""
    pairs = [pair for pair in query.split("&") if pair]
    if not pairs:
        return ""
    page = _Page(path, [pair.partition("=")[0] for pair in pairs])
    return "&".join(pair for pair in pairs if "=" not in pair or page.needs(*pair.split("=", 1)))


class _Page:
    def __init__(self, path: str, names: list[str]) -> None:
        self._is_named = names_an_article(path)
        self._is_a_script = bool(_SCRIPT.search(path))
        # A script's pages differ only by their parameters, and none of these surely names one.
        self._lacks_a_name = self._is_a_script and not any(map(_names_a_page, names))

    def needs(self, name: str, value: str) -> bool:
        if _ALWAYS.fullmatch(name):
            return False
        if _MOSTLY.fullmatch(name):
            is_a_number = value.isdigit() and value not in ("0", "1")
            may_be_a_key = self._lacks_a_name or bool(_CODE.fullmatch(value))
            is_a_key = may_be_a_key and name.lower().endswith(("id", "_no"))
            return not self._is_named and (is_a_number or is_a_key)
        if not _SOMETIMES.fullmatch(name):
            return True
        if self._is_named:  # a section's name can pass for a headline, and its pages count from one
            return bool(_ID.fullmatch(name) and _SMALL_NUMBER.fullmatch(value))
        # In a script, `mod` is the module, and each module counts its pages from one.
        is_a_module = self._is_a_script and name == "mod"
        is_an_id = _ID.fullmatch(name) or re.search(r"\d", value)
        return self._lacks_a_name or is_a_module or bool(is_an_id)


def _names_a_page(name: str) -> bool:
    return not any(each.fullmatch(name) for each in (_ALWAYS, _MOSTLY, _SOMETIMES, _PRESENTATION))


def without_session(path: str) -> str:
    """Java's servers put a visitor's session in the path."""
    return _SESSION_IN_PATH.sub("", path)


def names_an_article(path: str) -> bool:
    """Whether the path spells out a headline, as /2024/ferry-strikes-the-pier does, or a long id.

    In /news-and-press-releases, with or without /view after it, the words are only a section's.
    """
    parts = path[-_LONGEST_PATH:].strip("/").split("/")
    is_a_token = len(parts[-1]) >= _SHORTEST_TOKEN and bool(re.search(r"\d", parts[-1]))
    while len(parts) > 1 and not _SLUG.search(parts[-1]) and _AFTER_A_SLUG.search(parts[-1]):
        parts.pop()
    is_short = len(re.split("[-_]", parts[-1])) <= _LONGEST_SECTION
    is_a_headline = _SLUG.search(parts[-1]) and not (is_short and _SECTION.search(parts[-1]))
    return bool(is_a_headline or is_a_token) and not _SCRIPT.search(path)
