// All of an edition's stories, so that the sixteenth can be found.

import { h, link } from "../dom.js";
import { day, t } from "../language.js";
import { meta, paged, storyRow } from "../parts.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function rankedPage({ parts: [date = ""], query }) {
  const list = await paged(
    `briefs/${encodeURIComponent(date)}/stories`,
    { edition: query.get("edition") },
    (/** @type {RankedStory} */ story) =>
      storyRow(story, `#${story.rank}`, t(story.in_brief ? "in_brief" : (story.held_back ?? "rank"))),
    { empty: t("nothing") },
  );
  return {
    title: t("ranked"),
    content: [h("h1", {}, t("ranked")), meta(link(`briefs/${date}`, day(date, "full"))), list],
  };
}
