// A brief's stories under their headings, and then its reads.

import { storyCard } from "./cards.js";
import { h, outside } from "./dom.js";
import { t } from "./language.js";
import { verdicts } from "./owner/controls.js";
import { meta } from "./parts.js";

/**
 * A must-know story stands at the top, whatever its section.
 * @param {Brief} brief
 */
export function sections({ stories, sections: names, reads, date }) {
  /** @type {(wanted: (story: BriefStory) => boolean) => Child[]} */
  const cards = (wanted) => stories.filter(wanted).map((story) => storyCard(story, story.told_on ?? date));
  /** @type {(name: string | null) => Child[]} */
  const within = (name) => cards((story) => !story.must_know && story.section === name);
  return [
    section(
      "must_know",
      cards((story) => story.must_know),
    ),
    names.map((name) => section("own", within(name), name)),
    section("also", within(null)),
    section("reads", reads.length ? [h("ol.rows", {}, reads.map(readRow))] : []),
  ];
}

/**
 * @param {string} kind
 * @param {Child[]} children
 */
export function section(kind, children, heading = t(kind)) {
  return children.length > 0 && h(`section.${kind}`, {}, h("h2", {}, heading), children);
}

/** @param {Read} read */
function readRow({ item_id, url, title, publisher, discussions: [thread] }) {
  return h(
    "li",
    {},
    outside(url, title),
    meta(publisher, !!thread && outside(thread, t("discussion"))),
    verdicts(item_id, ["useful", "not_useful"]),
  );
}
