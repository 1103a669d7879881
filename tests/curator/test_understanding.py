"""The shipped models, on headlines that were in no training data."""

import re
from pathlib import Path

import numpy as np
import pytest

from signalforge_curator import learned
from signalforge_curator.learned import weights
from signalforge_curator.understanding import (
    appraisal,
    appraisers,
    languages,
    models,
    passages,
    profiles,
    turns,
)
from signalforge_curator.understanding.embedders import Embedder
from signalforge_curator.understanding.loading import Loader
from signalforge_shared.config.curator import CuratorSettings
from tests.support.items import make_item


def appraise(title):
    item, shipped = make_item(title), appraisers.shipped()
    (logits,) = shipped.tuned.logits([passages.to_appraise(item)])
    return shipped.of_english(logits, None, profiles.of(item).phrases)


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Save $270 on this graphics card", "deal"),
        ("Norvik Slate 3 review: a bright screen and little else", "review"),
        ("Why we should stop trusting benchmarks", "comment"),
        ("How to clear the cache on your router", "guide"),
        ("State-sponsored hackers breach Veldmark's largest phone network", "report"),
        ("Halcyon closes $2 billion deal for Brightloom", "report"),
    ],
)
def test_the_kind_of_an_item(title, kind):
    assert appraisal.kind_of(appraise(title)) == kind


def test_a_word_from_the_shops_does_not_make_a_deal():
    assert appraisal.is_likely_a_report(appraise("Warehouse workers strike on Black Friday"))


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Dockers end strike after new offer", ["RESOLUTION"]),
        ("Dockers say new offer won't end strike", []),
        ("Dockers' strike spreads to two more ports", ["ESCALATION"]),
    ],
)
def test_the_turn_that_a_headline_tells(title, expected):
    (chances,) = turns.shipped().chances([profiles.of(make_item(title))])
    assert [t for t, chance in zip(turns.TURNS, chances, strict=True) if chance > 0.5] == expected


def test_a_filed_suit_is_no_rumour_and_unnamed_sources_are():
    titles = ("Authors sue Halcyon, alleging theft of books", "Halcyon weighs a sale, sources say")
    assert [appraisal.type_of(appraise(title)) for title in titles] == ["NEW", "RUMOR"]


@pytest.mark.parametrize(
    ("title", "lang", "english"),
    [
        ("Ferry strikes the pier at Port Ansel", None, True),
        ("Ferry strikes the pier at Port Ansel", "pl", True),
        ("Prom uderzył w nabrzeże, są ranni pasażerowie", "en-US", False),
        ("Un ferri choca contra el muelle del puerto", "es", False),
        ("渡輪撞上安瑟港碼頭", None, False),
    ],
)
def test_the_text_and_not_the_feed_says_what_is_english(title, lang, english):
    assert languages.is_english(make_item(title, lang=lang)) == english


def test_a_list_of_flaws_is_about_none_of_them():
    assert profiles.identifiers_in("修補CVE-2031-1234漏洞") == {"CVE-2031-1234"}
    assert not profiles.identifiers_in(" ".join(f"CVE-2031-100{n}" for n in range(5)))


def test_a_stray_foreign_item_downloads_nothing():
    english, chinese = (profiles.of(make_item(t)) for t in ("Ferry strikes pier", "渡輪撞上碼頭"))
    mixes = {(30, 1): False, (1000, 6): False, (300, 6): True, (2, 1): True}
    for (some, few), needed in mixes.items():
        assert (
            models.needs_multilingual([english.english] * some + [chinese.english] * few) == needed
        )


def test_the_weights_name_the_default_embedders():
    settings, bridge = CuratorSettings(), models.shipped_bridge()
    fingerprint = Embedder(settings.embedding_model).fingerprint
    shipped = weights.shipped()
    for named in (shipped.same_story.embedder, shipped.same_development.embedder, bridge.english):
        assert named.name == settings.embedding_model and named.is_that_of(fingerprint)
    assert bridge.multilingual.name == settings.multilingual_model


def test_weights_in_safetensors_give_the_embeddings_of_the_published_graph():
    converted = Embedder("sentence-transformers/all-MiniLM-L6-v2")
    assert converted.fingerprint @ Embedder("Xenova/all-MiniLM-L6-v2").fingerprint > 0.98


def test_another_multilingual_model_is_refused_by_name():
    settings = CuratorSettings(multilingual_model="Xenova/all-MiniLM-L6-v2")
    loaded, missing = Loader().load(settings, multilingual=True)
    assert loaded.multilingual is None
    assert "not a copy of" in missing["Xenova/all-MiniLM-L6-v2"]


def test_the_weights_stay_under_40_megabytes():
    assert sum(file.stat().st_size for file in learned.FOLDER.glob("*.*")) < 40_000_000


def test_sql_is_written_only_in_the_storage_layer():
    package = learned.FOLDER.parent
    with_sql = {
        file.relative_to(package).parent
        for file in package.rglob("*.py")
        if re.search(r"\b(?:SELECT|INSERT INTO|DELETE FROM) ", file.read_text("utf-8"))
    }
    assert with_sql == {Path("storage")}


@pytest.mark.parametrize(("guide", "kind"), [(0.4, "report"), (0.7, "guide")])
def test_only_a_sure_appraisal_calls_an_item_no_news(guide, kind):
    chances = {"guide": guide, "report": 0.55 * (1 - guide), "comment": 0.45 * (1 - guide)}
    appraised = np.array([chances.get(column, 0) for column in appraisal.COLUMNS])
    assert appraisal.generous_kind_of(appraised) == kind
