"""The settings of each kind of source."""

from typing import Annotated, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import Discriminator, Field, Tag, model_validator

from signalforge_shared import ids
from signalforge_shared.config.section import Section, TimeZone, Variable, WebAddress

_CISA_CATALOGUE = (
    "https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json"
)


class Source(Section):
    identified_by: ClassVar[tuple[str, ...]]
    """Changing one of these settings makes another source, with a cursor of its own."""

    kind: str
    name: str | None = None
    """What to call it."""
    every_minutes: float = Field(default=30, gt=0, le=10_080)
    """The time between two polls."""
    folder: str | None = None
    """Its folder, with `/` between levels. Sections, folder weights and OPML files use it."""
    weight: float | None = Field(default=None, ge=-1, le=1)
    """Above zero raises what it reports, below zero lowers it. The default is its folder's."""

    @property
    def id(self) -> str:
        return ids.derive("w", self.kind, *(getattr(self, key) for key in self.identified_by))

    @property
    def address(self) -> str:
        """Where its requests go."""
        return str(getattr(self, "url", None) or getattr(self, "base_url", ""))

    @property
    def site(self) -> str:
        return site_of(self.address)

    @property
    def label(self) -> str:
        """A name that is safe to store and show: an address may hold a login or a token."""
        if self.name:
            return self.name
        if self.identified_by[0] == "url":
            return self.site + urlsplit(self.address).path.rstrip("/")
        values = (getattr(self, key) for key in self.identified_by if not key.endswith("url"))
        words = (", ".join(value) if isinstance(value, tuple) else value for value in values)
        return " ".join([self.kind, *filter(None, words)])


def site_of(url: str) -> str:
    """The host and port, which is what a server's limits apply to."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


class FeedSettings(Source):
    """An RSS, Atom or JSON feed."""

    identified_by = ("url",)

    kind: Literal["feed"] = "feed"
    url: WebAddress
    """The feed's address. It may hold a login, as `https://user:password@host/feed`."""
    timezone: TimeZone = "UTC"
    """The zone of dates that name none."""
    full_text: bool | None = None
    """Overrides the top-level `full_text`."""


class PageSettings(Source):
    """A news page or a changelog that has no feed."""

    identified_by = ("url", "selector")

    kind: Literal["page"] = "page"
    url: WebAddress
    """The address of the page that lists the articles."""
    selector: str | None = None
    """A CSS selector for each entry's link, heading or box. The default is to find the list."""
    timezone: TimeZone = "UTC"
    """The zone of dates that name none."""
    full_text: bool | None = None
    """Overrides the top-level `full_text`."""
    every_minutes: float = Field(default=120, gt=0, le=10_080)
    """The time between two polls."""


class ImapSettings(Source):
    """The newsletters in a mail folder. Nothing in the mailbox is changed."""

    identified_by = ("host", "username", "folder")

    kind: Literal["imap"] = "imap"
    host: str = Field(pattern=r"^[\w.-]+$|^[\da-fA-F:]*:[\da-fA-F]*:[\da-fA-F]*$")
    """The mail server, such as `imap.fastmail.com`."""
    username: str = Field(min_length=1)
    """The name that you sign in with."""
    folder: str = Field(min_length=1)
    """The folder or label to read."""
    password_env: Variable = "IMAP_PASSWORD"
    """The variable that holds the password. Most providers want an app password."""
    security: Literal["tls", "starttls", "none"] = "tls"
    """How the connection is encrypted. `none` is only for a server on this machine."""
    port: int | None = Field(default=None, ge=1, le=65_535)
    """The default is 993 for `tls`, and otherwise 143."""
    senders: tuple[str, ...] = ()
    """Only mail from these addresses or domains."""
    resolve_links: bool = True
    """Ask a tracker where a story's link leads, if the link does not show it. That counts as a
    click. Otherwise such a story has no link."""
    full_text: bool | None = None
    """Overrides the top-level `full_text`."""

    @property
    def address(self) -> str:
        return f"imap://{self.host}"

    @property
    def label(self) -> str:
        """A brief names the sources that fail, so this says nothing of the mailbox's owner."""
        return self.name or f"imap {self.folder}"

    @model_validator(mode="after")
    def _no_password_in_the_clear(self) -> Self:
        if self.security == "none" and self.host not in ("localhost", "127.0.0.1", "::1"):
            raise ValueError('security = "none" would send the password unencrypted: use "tls"')
        return self


class MinifluxSettings(Source):
    """Everything that a Miniflux server has collected."""

    identified_by = ("url",)

    kind: Literal["miniflux"] = "miniflux"
    url: WebAddress
    """The server's address."""
    api_key_env: Variable = "MINIFLUX_API_KEY"
    """The variable that holds its API key."""
    category_id: int | None = None
    """Read only this category."""


class GitHubSettings(Source):
    """A repository's releases, new tags and security advisories."""

    identified_by = ("repo", "base_url")

    kind: Literal["github"] = "github"
    repo: str = Field(pattern=r"^[\w.-]+/[\w.-]+$")
    """As `owner/name`."""
    watch: tuple[Literal["releases", "tags", "advisories"], ...] = ("releases", "advisories")
    """What to read."""
    prereleases: bool = False
    """Take pre-releases too."""
    token_env: Variable = "GITHUB_TOKEN"
    """The variable that holds an optional token. Without one, GitHub allows 60 requests an hour."""
    every_minutes: float = Field(default=120, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://api.github.com"
    """The API's address."""


class GitHubAdvisoriesSettings(Source):
    """GitHub's reviewed security advisories for a package ecosystem."""

    identified_by = ("ecosystem", "affects", "base_url")

    kind: Literal["github_advisories"] = "github_advisories"
    ecosystem: str = Field(min_length=1)
    """Such as `pip`, `npm` or `rust`."""
    affects: tuple[str, ...] = ()
    """Only these packages."""
    token_env: Variable = "GITHUB_TOKEN"
    """The variable that holds an optional token."""
    every_minutes: float = Field(default=120, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://api.github.com"
    """The API's address."""


class CisaKevSettings(Source):
    """The flaws that CISA adds to its catalogue of known exploited vulnerabilities."""

    identified_by = ("products", "url")

    kind: Literal["cisa_kev"] = "cisa_kev"
    products: tuple[str, ...] = ()
    """Only these vendors or products, such as `Cisco` or `Chromium`."""
    every_minutes: float = Field(default=120, gt=0, le=10_080)
    """The time between two polls."""
    url: WebAddress = _CISA_CATALOGUE
    """The catalogue's address."""


class OsvSettings(Source):
    """OSV's security advisories for the packages that you name."""

    identified_by = ("ecosystem", "packages", "base_url")

    kind: Literal["osv"] = "osv"
    ecosystem: str = Field(min_length=1)
    """As OSV spells it: `PyPI`, `npm`, `Go`, `crates.io`, `Maven`, `Debian:12` and so on."""
    packages: tuple[Annotated[str, Field(min_length=1)], ...] = Field(min_length=1)
    """Their names. `django@5.2.1` takes only the advisories that affect that version."""
    check_exploited: bool = True
    """Look each CVE up in CISA's catalogue."""
    every_minutes: float = Field(default=360, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://api.osv.dev"
    """The API's address."""
    exploited_url: WebAddress = _CISA_CATALOGUE
    """The address of CISA's catalogue."""


class HackerNewsSettings(Source):
    """Hacker News stories that reach a score."""

    identified_by = ("query", "base_url")

    kind: Literal["hackernews"] = "hackernews"
    query: str = ""
    """Only stories that have all of these words."""
    min_points: int = Field(default=100, ge=0)
    """A story is taken once it has this many points, within two days of being posted."""
    base_url: WebAddress = "https://hn.algolia.com"
    """The search API's address."""


class ArxivSettings(Source):
    """The day's new papers in some arXiv categories."""

    identified_by = ("categories", "base_url")

    kind: Literal["arxiv"] = "arxiv"
    categories: tuple[Annotated[str, Field(pattern=r"^[\w.-]+$")], ...] = Field(min_length=1)
    """Such as `cs.CL`."""
    replacements: bool = False
    """Take new versions of old papers too."""
    every_minutes: float = Field(default=240, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://rss.arxiv.org"
    """The feeds' address."""


class SemanticScholarSettings(Source):
    """New papers that match a search, and the citations of papers that you follow."""

    identified_by = ("query", "papers", "base_url")

    kind: Literal["semantic_scholar"] = "semantic_scholar"
    query: str = ""
    """Words to search recent papers for."""
    papers: tuple[str, ...] = ()
    """Papers whose citations to track, as `ARXIV:1706.03762`, `DOI:…` or `CorpusId:…`."""
    min_move: float = Field(default=20, ge=0)
    """The growth in citations, in percent, that is worth a place in the brief."""
    api_key_env: Variable = "SEMANTIC_SCHOLAR_API_KEY"
    """The variable that holds an optional key."""
    every_minutes: float = Field(default=720, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://api.semanticscholar.org"
    """The API's address."""


class RedditSettings(Source):
    """A subreddit's new posts: from the API if there are credentials, or else from its feed."""

    identified_by = ("subreddit", "base_url")

    kind: Literal["reddit"] = "reddit"
    subreddit: str = Field(pattern=r"^\w+$")
    """Its name, without `r/`."""
    min_score: int = Field(default=0, ge=0)
    """A post is taken once it has this score. Scores need the API."""
    username: str = Field(default="", pattern=r"^[\w-]*$")
    """Your Reddit name, which Reddit wants in the User-Agent."""
    client_id_env: Variable = "REDDIT_CLIENT_ID"
    """The variable that holds the application's id."""
    client_secret_env: Variable = "REDDIT_CLIENT_SECRET"
    """The variable that holds its secret."""
    base_url: WebAddress = "https://www.reddit.com"
    """The address of the feed and of the token service."""
    api_url: WebAddress = "https://oauth.reddit.com"
    """The API's address."""


class BlueskySettings(Source):
    """An account's own posts, and the links that they share."""

    identified_by = ("account", "base_url")

    kind: Literal["bluesky"] = "bluesky"
    account: str = Field(pattern=r"^(@?[\w-]+(\.[\w-]+)+|did:[\w:.%-]+)$")
    """Its handle, as `name.bsky.social`, or its DID."""
    base_url: WebAddress = "https://public.api.bsky.app"
    """The API's address."""


class MastodonSettings(Source):
    """An account's own public posts, and the links that they share."""

    identified_by = ("account",)

    kind: Literal["mastodon"] = "mastodon"
    account: str = Field(pattern=r"^@?[\w.-]+@[\w.-]+(:\d+)?$")
    """As `name@server`."""
    token_env: Variable | None = None
    """The variable that holds an access token, for a server that wants one."""
    base_url: WebAddress | None = None
    """The server's address. The default is the one in `account`."""

    @property
    def address(self) -> str:
        return self.base_url or f"https://{self.account.rpartition('@')[2]}"


class YouTubeSettings(Source):
    """A channel's videos: from the API if there is a key, or else from its feed."""

    identified_by = ("channel", "base_url")

    kind: Literal["youtube"] = "youtube"
    channel: str = Field(pattern=r"^(UC[\w-]+|@[\w.-]+)$")
    """Its id (`UC…`), or its `@handle`, which needs a key."""
    api_key_env: Variable = "YOUTUBE_API_KEY"
    """The variable that holds an optional Data API key."""
    every_minutes: float = Field(default=120, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://www.youtube.com"
    """The feed's address."""
    api_url: WebAddress = "https://www.googleapis.com"
    """The API's address."""


class SecSettings(Source):
    """A company's filings with the SEC."""

    identified_by = ("company", "base_url")

    kind: Literal["sec_edgar"] = "sec_edgar"
    company: str = Field(pattern=r"^[\w.-]+$", coerce_numbers_to_str=True)
    """Its ticker or CIK."""
    forms: tuple[str, ...] = ("8-K", "10-Q", "10-K", "S-1", "6-K", "20-F")
    """The forms to take, amendments included. An empty list takes all."""
    user_agent_env: Variable = "SEC_USER_AGENT"
    """The variable that holds your name and email address, which the SEC requires."""
    base_url: WebAddress = "https://data.sec.gov"
    """The API's address."""
    archive_url: WebAddress = "https://www.sec.gov"
    """The address of the filings and the list of tickers."""


class FredSettings(Source):
    """An economic series from FRED, with its revisions."""

    identified_by = ("series", "base_url")

    kind: Literal["fred"] = "fred"
    series: str = Field(pattern=r"^\w+$")
    """Its id, such as `UNRATE`."""
    min_move: float | None = Field(default=None, ge=0)
    """The move, in percent of the value, that is worth a place in the brief. The default is 3 for
    a daily or weekly series; for the others, every release is."""
    api_key_env: Variable = "FRED_API_KEY"
    """The variable that holds the key."""
    every_minutes: float = Field(default=240, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://api.stlouisfed.org"
    """The API's address."""


class CoinGeckoSettings(Source):
    """Coin prices."""

    identified_by = ("coins", "currency", "base_url")

    kind: Literal["coingecko"] = "coingecko"
    coins: tuple[str, ...] = Field(min_length=1)
    """CoinGecko's ids, such as `bitcoin`. Symbols are not ids."""
    currency: str = Field(default="usd", pattern=r"^[a-z]+$")
    """What to price them in."""
    min_move: float = Field(default=5, ge=0)
    """The move, in percent, that is worth a place in the brief."""
    api_key_env: Variable = "COINGECKO_API_KEY"
    """The variable that holds an optional demo key, or a pro key if `base_url` is the pro API."""
    every_minutes: float = Field(default=360, gt=0, le=10_080)
    """The time between two polls."""
    base_url: WebAddress = "https://api.coingecko.com"
    """The API's address."""


def _kind_of(table: object) -> object:
    return table.get("kind", "feed") if isinstance(table, dict) else getattr(table, "kind", None)


SourceSettings = Annotated[
    Annotated[FeedSettings, Tag("feed")]
    | Annotated[PageSettings, Tag("page")]
    | Annotated[ImapSettings, Tag("imap")]
    | Annotated[MinifluxSettings, Tag("miniflux")]
    | Annotated[GitHubSettings, Tag("github")]
    | Annotated[GitHubAdvisoriesSettings, Tag("github_advisories")]
    | Annotated[CisaKevSettings, Tag("cisa_kev")]
    | Annotated[OsvSettings, Tag("osv")]
    | Annotated[HackerNewsSettings, Tag("hackernews")]
    | Annotated[ArxivSettings, Tag("arxiv")]
    | Annotated[SemanticScholarSettings, Tag("semantic_scholar")]
    | Annotated[RedditSettings, Tag("reddit")]
    | Annotated[BlueskySettings, Tag("bluesky")]
    | Annotated[MastodonSettings, Tag("mastodon")]
    | Annotated[YouTubeSettings, Tag("youtube")]
    | Annotated[SecSettings, Tag("sec_edgar")]
    | Annotated[FredSettings, Tag("fred")]
    | Annotated[CoinGeckoSettings, Tag("coingecko")],
    Discriminator(_kind_of),
]
