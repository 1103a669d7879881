import pytest

from signalforge_reader.queries.search import terms
from signalforge_reader.queries.search.terms import Term
from tests.reader.conftest import OTHER_HEADLINE, QUAKE, STORIES_ON_AI
from tests.support.agreement import everything


@pytest.fixture
def search(reader_of):
    api = reader_of("busy")
    return lambda query: api.get("/search", params={"q": query}).raise_for_status().json()


def test_a_query_finds_its_story_however_it_is_written(search):
    wanted = {
        "McCartney": ["McCartny", "mccartney's", "finished songs"],
        "Squarespace": ["Squaresp", "gogle domain"],
        "Wi-Fi": ["wifi", "wi-fi", "Wi Fi", "ＷｉＦｉ"],
        "WHO": ["WHO", "who", "W.H.O."],
        "U.S.": ["US", "U.S."],
        "CVE-2023-34362": ["cve-2023-34362", "34362"],
        "Café": ["cafe", "Cafe\u0301", "c++"],
        "台積電": ["台积电", "臺積電", "晶圆", "台積電擴建"],
        "台灣": ["臺灣", "台湾", "颱風 台灣"],
    }
    for word, queries in wanted.items():
        for query in queries:
            results = search(query)["results"]
            assert [word in each["title"] for each in results] == [True], query
            assert not results[0]["missing"], query


def test_a_mended_word_is_announced(search):
    assert search("McCartny song")["corrected"] == {"McCartny": ["mccartney"]}
    assert search("McCartney song")["corrected"] == {}


def test_dropped_words_are_named(search):
    (found,) = search("McCartney xylophone song")["results"]
    assert found["missing"] == ["xylophone"]
    results = search("McCartney Squarespace")["results"]
    assert sorted(each["missing"] for each in results) == [["McCartney"], ["Squarespace"]]


@pytest.mark.parametrize(
    "query", ["CVE-2023-99999", "CVE-2023-3436", "gang CVE-2023-99999", "the", "'\\:*!(", "\0"]
)
def test_nothing_is_found_for(search, query):
    assert search(query)["results"] == []


def test_the_headline_of_a_source_that_the_card_does_not_list_finds_its_story(search):
    found = search(OTHER_HEADLINE)["results"][0]
    assert (found["title"], found["told_on"], found["missing"]) == (QUAKE, "2031-03-01", [])


def test_paging_reaches_every_match_once(reader_of):
    api = reader_of("busy")
    ranked = everything(api, "/briefs/2031-03-01/stories", q=" AI ", limit=100)
    wanted = [each["story_id"] for each in ranked if " AI " in each["title"]]
    found = [each["story_id"] for each in everything(api, "/search", q="AI", limit=60)]
    assert sorted(found) == sorted(wanted) and len(found) > 0.9 * STORIES_ON_AI


def test_a_public_search_suggests_no_unpublished_word(search, configure):
    assert search("lighthous topple")["results"] and search("lihgthouse")["corrected"]
    configure(allowed_hosts=["news.example"])
    answer = search("earthquake lihgthouse")
    assert answer["corrected"] == {} and answer["results"][0]["missing"] == ["lihgthouse"]


def test_a_pair_that_straddles_two_chinese_words_is_not_missed():
    query = "台灣地震 news"
    pairs = [Term(query[at : at + 2], at, "") for at in range(3)] + [Term("news", 5, "")]
    assert terms.missing(query, pairs, [True, False, True, False]) == ["news"]
    assert terms.missing(query, pairs, [True, False, False, True]) == ["地震"]
