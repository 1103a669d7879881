// Search over briefs and stories.

import { h } from "../dom.js";
import { day, t } from "../language.js";
import { lookup, paged, storyRow } from "../parts.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function searchPage({ query }) {
  const q = query.get("q") ?? "";
  const row = (/** @type {Result} */ result) =>
    storyRow(result, day(result.date), result.in_brief && t("in_brief"));
  const content = [
    h("h1", {}, t("search")),
    lookup("search", { name: "q", value: q, label: t("search_label"), action: t("search") }),
    q
      ? await paged("search", { q }, row, { empty: t("no_results", { q }) })
      : h("p.note", {}, t("search_hint")),
  ];
  return { title: q || t("search"), content };
}
