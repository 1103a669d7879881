"""The sources of security flaws, against stand-ins."""

import datetime

import pytest

from signalforge_collector.failures import SourceError
from signalforge_lab.stand_ins.loopback import Answer, in_turn

NOW = datetime.datetime.now(datetime.UTC)
CVE = "CVE-2031-4410"
KEV = {"kind": "cisa_kev", "url": "{url}/kev"}
OSV = {"kind": "osv", "ecosystem": "PyPI", "packages": ["Skarv_Helm"]}
OSV |= {"base_url": "{url}", "exploited_url": "{url}/kev"}


def listed(cve=CVE, **given):
    return {
        "cveID": cve,
        "vendorProject": "Skarv",
        "product": "Helm",
        "vulnerabilityName": "Skarv Helm SQL Injection Vulnerability",
        "dateAdded": NOW.date().isoformat(),
        "shortDescription": "Skarv Helm contains a flaw that lets a stranger read the database.",
        "knownRansomwareCampaignUse": "Unknown",
    } | given


def catalogue(*flaws):
    return {"vulnerabilities": flaws}


def advisory(name="GHSA-aaaa", **given):
    def affected(package, kind, *fixed):
        events = [{"introduced": "0"}, *({"fixed": version} for version in fixed)]
        return {"package": {"name": package}, "ranges": [{"type": kind, "events": events}]}

    return {
        "id": name,
        "aliases": [CVE],
        "published": NOW.isoformat(),
        "modified": NOW.isoformat(),
        "summary": "SQL injection in the search form",
        "affected": [
            affected("skarv-helm", "GIT", "9cdf439db52b"),
            affected("skarv-helm", "ECOSYSTEM", "4.2.9", "5.0.1"),
            affected("skarv-keel", "ECOSYSTEM", "1.0.0"),
        ],
    } | given


async def test_cisa_tells_each_new_flaw_of_a_chosen_product_once(server, harvest):
    first = [listed(knownRansomwareCampaignUse="Known"), listed("CVE-2031-0001", product="Helmet")]
    later = [listed(requiredAction="Reworded."), listed("CVE-2031-0002"), {"cveID": "damaged"}]
    server.routes["/kev"] = in_turn(
        Answer(catalogue(*first), headers={"etag": '"1"'}), Answer(status=304), catalogue(*later)
    )
    source = KEV | {"products": ["helm"]}
    (entry,) = (await harvest(source)).entries
    assert f"CISA lists {CVE} as exploited in attacks, including ransomware" in entry.text.raw
    assert not (await harvest(source)).entries
    assert server.requests[-1].headers["if-none-match"] == '"1"'
    last = await harvest(source)
    assert [entry.external_id for entry in last.entries] == ["CVE-2031-0002"]
    assert last.dropped == {"corrupt": 1}


async def test_osv_pages_and_makes_one_entry_of_a_flaws_advisories(server, harvest):
    withdrawn = advisory("GHSA-gone", aliases=[], withdrawn=NOW.isoformat())
    server.routes = {
        "/kev": catalogue(),
        "/v1/query": in_turn(
            {"vulns": [advisory("PYSEC-1", summary=None), withdrawn], "next_page_token": "more"},
            {"vulns": [advisory(database_specific={"severity": "HIGH"})]},
        ),
    }
    (entry,) = (await harvest(OSV | {"packages": ["Skarv_Helm@4.2.0"]})).entries
    assert server.requests[1].json == {
        "package": {"name": "Skarv_Helm", "ecosystem": "PyPI"},
        "version": "4.2.0",
        "page_token": "more",
    }
    assert entry.title.raw == f"Skarv_Helm: SQL injection in the search form ({CVE})"
    assert entry.text.raw.splitlines() == [
        f"{CVE} is fixed in Skarv_Helm 4.2.9 and 5.0.1.",
        f"CISA does not list {CVE} as exploited.",
        f"{CVE} is rated high.",
    ]


async def test_a_flaw_stays_one_entry_when_it_gets_its_cve_and_is_new_once_exploited(
    server, harvest
):
    server.routes = {
        "/kev": in_turn(Answer(status=500), catalogue(listed()), Answer(status=500)),
        "/v1/query": in_turn({"vulns": [advisory(aliases=None)]}, {"vulns": [advisory()]}),
    }
    unnamed, unchecked, exploited, again = [await harvest(OSV) for _ in range(4)]
    assert unnamed.entries[0].external_id == unchecked.entries[0].external_id
    assert "CISA" in unchecked.warning and "CISA" not in unchecked.entries[0].text.raw
    assert exploited.entries[0].external_id != unchecked.entries[0].external_id
    assert f"CISA lists {CVE} as exploited" in exploited.entries[0].text.raw
    assert again.entries[0].text == exploited.entries[0].text


async def test_osv_takes_a_scoped_name_whole_and_names_an_unknown_ecosystem(server, harvest):
    server.routes["*"] = Answer({"code": 3, "message": "Invalid ecosystem."}, 400)
    with pytest.raises(SourceError, match='no ecosystem "node"'):
        await harvest(OSV | {"ecosystem": "node", "packages": ["@skarv/helm"]})
    assert server.requests[0].json == {"package": {"name": "@skarv/helm", "ecosystem": "node"}}


@pytest.mark.parametrize(
    ("patched", "told"),
    [
        ({"first_patched_version": "4.2.9"}, f"{CVE} is fixed in helm 4.2.9."),
        ({"patched_versions": ">= 4.2.9, 5.0.1"}, f"{CVE} is fixed in helm 4.2.9 and 5.0.1."),
        ({"patched_versions": "None"}, f"The advisory names no fixed version for {CVE}."),
    ],
)
async def test_a_github_advisory_names_its_project_and_its_fix(server, harvest, patched, told):
    published = {"ghsa_id": "GHSA-a", "cve_id": CVE, "published_at": NOW.isoformat()}
    vulnerable = {"package": {"name": "helm"}} | patched
    server.routes["*"] = [published | {"summary": "Open redirect", "vulnerabilities": [vulnerable]}]
    source = {"kind": "github", "repo": "skarv/helm", "watch": ["advisories"], "base_url": "{url}"}
    (entry,) = (await harvest(source)).entries
    assert entry.title.raw == f"skarv/helm: Open redirect ({CVE})"
    assert told in entry.text.raw


async def test_a_security_story_shows_its_cve_its_fix_and_that_it_is_exploited(watch, server):
    old = listed("CVE-2019-0001", dateAdded="2021-11-03")
    server.routes = {"/kev": catalogue(listed(), old), "/v1/query": {"vulns": [advisory()]}}
    watch.sources(KEV, OSV, max_age_days=3)
    await watch.round()
    async with watch.pipeline.running("curator", "editor", "validator"):
        (story,) = (await watch.pipeline.close()).stories
    assert CVE in story.title.raw and "is exploited" in story.title.raw
    assert f"{CVE} is fixed in Skarv_Helm 4.2.9 and 5.0.1." in [c.text.raw for c in story.claims]
