// All of an edition's stories, so that the sixteenth can be found.

import { h, link, nodes } from "../dom.js";
import { day, number, t } from "../language.js";
import { verdicts } from "../owner/controls.js";
import { addressOf, cardLink, LONGEST_QUERY, lookup, meta, pagedList, storyRow } from "../parts.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function rankedPage({ parts: [date = ""], query }) {
  const asked = {
    edition: query.get("edition"),
    q: query.get("q")?.slice(0, LONGEST_QUERY) ?? null,
    outcome: query.get("outcome"),
  };
  const row = (/** @type {RankedStory} */ story) => {
    const element = storyRow(
      story,
      `#${story.rank}`,
      story.in_brief ? cardLink(date, story.story_id, t("in_brief")) : t(story.held_back ?? "rank"),
    );
    const isUntold = !story.in_brief && story.held_back !== "no_material_change";
    element.append(...nodes(isUntold && verdicts(story.story_id, ["missed"])));
    return element;
  };
  /** @type {{ first: Ranking, list: Child }} */
  const { first, list } = await pagedList(`briefs/${encodeURIComponent(date)}/stories`, asked, row, {
    empty: t(asked.q || asked.outcome ? "no_ranked" : "nothing"),
  });
  const content = [
    h("h1", {}, t("ranked")),
    meta(link(`briefs/${date}`, day(date, "full"))),
    lookup(`ranked/${date}`, {
      name: "q",
      value: asked.q ?? "",
      label: t("filter_label"),
      action: t("filter"),
      others: { edition: asked.edition },
    }),
    outcomes(`ranked/${date}`, asked, first.outcomes),
    list,
  ];
  return { title: t("ranked"), content };
}

/**
 * A link for each thing that became of a story, with how many it befell.
 * @param {string} path
 * @param {Record<string, string | null>} asked
 * @param {Record<string, number>} counts
 */
function outcomes(path, asked, counts) {
  const all = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const tabs = Object.entries({ "": all, ...counts }).map(([outcome, count]) =>
    h(
      "a",
      {
        href: addressOf(path, { ...asked, outcome }),
        "aria-current": outcome === (asked.outcome ?? "") && "page",
      },
      `${t(outcome || "all")} ${number(count)}`,
    ),
  );
  return h("nav.tabs", { "aria-label": t("filter") }, tabs);
}
