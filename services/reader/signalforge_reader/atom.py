"""The briefs as an Atom feed."""

import datetime
import uuid
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from signalforge_shared.domain.briefs import Brief
from signalforge_shared.rendering import html, layout


def feed(
    briefs: Sequence[Brief], lineage: str, created_at: datetime.datetime, base_url: str
) -> bytes:
    """Ids come from the lineage's birth, so they outlast a change of address and a restore."""
    identity = uuid.uuid5(uuid.NAMESPACE_URL, f"signalforge:{lineage}:{created_at.isoformat()}")
    query = "" if lineage == "default" else f"?lineage={lineage}"
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _fill(root, id=identity.urn, title="SignalForge" + f" ({lineage})" * bool(query))
    _fill(root, updated=max((each.published_at for each in briefs), default=created_at).isoformat())
    _fill(SubElement(root, "author"), name="SignalForge")
    SubElement(root, "link", rel="self", href=f"{base_url.rstrip('/')}/feed.xml{query}")
    for brief in briefs:
        entry = SubElement(root, "entry")
        _fill(entry, id=uuid.uuid5(identity, f"{brief.date}.{brief.edition}").urn)
        _fill(entry, title=layout.title(brief), updated=brief.published_at.isoformat())
        SubElement(entry, "link", rel="alternate", href=layout.page_of(brief, base_url))
        SubElement(entry, "content", type="html").text = html.render(list(layout.blocks(brief))[1:])
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _fill(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = text
