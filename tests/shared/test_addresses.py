import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalforge_shared import addresses

SITE = "https://paper.example"
SLUG = "/ferry-strikes-the-pier"


@pytest.mark.parametrize(
    ("link", "plain"),
    [
        ("/ferry/?utm_source=rss&srsltid=Af1&_ga=2.1&mc_eid=3&gbraid=4", "/ferry"),
        ("/ferry?ref=hn&source=rss", "/ferry"),
        ("/ferry#ftag=RSS1", "/ferry"),
        ("/ferry#:~:text=pier", "/ferry"),
        (f"{SLUG}?cid=1234&source=rss-5f2", SLUG),
        ("/view.php?from=rss&id=7", "/view.php?id=7"),
        ("/view.php?b=x%20y&a=1", "/view.php?a=1&b=x+y"),
        (f"{SLUG}/1042/?ncid=1234", f"{SLUG}/1042"),
        ("/ferry?at_medium=RSS&sc_cid=feed&rss=1", "/ferry"),
        ("/view.do;jsessionid=A1B2?id=7", "/view.do?id=7"),
        (f"/articles/{'CBMi1' * 9}?oc=5", f"/articles/{'CBMi1' * 9}"),
        ("/watch?v=a1&si=Xy12&feature=share", "/watch?v=a1"),
        (f"{SLUG}?campaign_id=9&sc_id=A12", SLUG),
        ("/a/../f%C3%A4hre", "/fähre"),
    ],
)
def test_links_to_one_place_are_equal(link, plain):
    assert addresses.canonical(f"http://WWW.paper.example:80{link}") == addresses.canonical(
        SITE + plain
    )


@pytest.mark.parametrize(
    "link",
    [
        "/view.php?cid=1{}",
        "/news?cid={}",
        "/view.php?ref=a{}",
        "/?src=x{}",
        "/view.php?lang=en&mod={}",
        "/a-page-with-many-words.php?cid={}",
        f"{SLUG}?page={{}}",
        "/#/view?id={}",
        "/log#id={}",
        "/read.php?sr_no={}",
        "/show?scid={}",
        "/view.php?id=7&mod=blog{}",
        "/news-and-press-releases/view?cid={}",
        "/news-and-press-releases?cid=1{}",
        "/news-and-press-releases?cid=1000{}",
        "/aktuelles-aus-dem-rathaus?cid=1{}",
        "/view.php?sc_id=A1{}",
        "/show?sc_id=A1{}",
    ],
)
def test_what_names_a_page_is_kept(link):
    assert len({addresses.canonical(SITE + link.format(n)) for n in (2, 3)}) == 2


@pytest.mark.parametrize(
    "link",
    ["/view.php?cid={}&lang=en", "/view.php?ref={}&lang=en", "/view.php?sc_id={}", "/news?cid={}"],
)
def test_a_word_may_name_a_page(link):
    assert len({addresses.canonical(SITE + link.format(word)) for word in ("abc", "def")}) == 2


@pytest.mark.parametrize(
    "wrapper",
    [
        "https://www.google.com/url?rct=j&sa=t&url={}&ct=ga",
        "https://www.google.com.tw/url?q={}",
        "https://scholar.google.com/scholar_url?url={}&hl=en",
        "http://www.bing.com/news/apiclick.aspx?ref=FexRss&url={}",
        "https://l.facebook.com/l.php?u={}",
        "https://eur01.safelinks.protection.outlook.com/?url={}",
    ],
)
def test_a_redirector_gives_way_to_its_target(wrapper):
    link = wrapper.format("https%3A%2F%2Fpaper.example%2Fview%3Fid%3D7")
    assert addresses.unwrapped(link) == f"{SITE}/view?id=7"


@pytest.mark.parametrize(
    "link", [f"https://checker.example/report?url={SITE}", f"{SITE}/url?q=javascript:alert(1)"]
)
def test_a_page_that_only_mentions_an_address_stays(link):
    assert addresses.unwrapped(link) == link


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("ab.:/?#&=%0[]@!é\u2100", max_size=20), st.sampled_from(["", "a.example/"]))
def test_any_link_has_a_storable_address_with_one_fragment_at_most(rest, host):
    address = addresses.canonical(f"https://{host}{rest}")
    assert "\0" not in address and "#" not in addresses.page_of(address)
    assert bool(address) == bool(addresses.clean(f"https://{host}{rest}"))
