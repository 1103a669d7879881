// Search over briefs and stories.

import { h } from "../dom.js";
import { day, listed, t } from "../language.js";
import { cardLink, LONGEST_QUERY, lookup, pagedList, storyRow } from "../parts.js";
import { unseen } from "../visits.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function searchPage({ query }) {
  const q = query.get("q")?.trim() ?? "";
  const content = [
    h("h1", {}, t("search")),
    lookup("search", { name: "q", value: q, label: t("search_label"), action: t("search"), first: true }),
    q ? await results(q) : h("p.note", {}, t("search_hint")),
  ];
  return { title: q || t("search"), content };
}

/** @param {string} typed */
async function results(typed) {
  const q = Array.from(typed).slice(0, LONGEST_QUERY).join("");
  /** @type {{ first: Answer, list: Child }} */
  const { first, list } = await pagedList("search", { q }, row, {
    empty: t("no_results", { q }),
    ending: (/** @type {Answer} */ last) => last.cut_short && h("p.note", {}, t("cut_short")),
  });
  const notes = Object.entries(first.corrected).map(([word, meant]) =>
    t("corrected", { word, meant: listed(meant) }),
  );
  if (q !== typed) notes.push(t("query_cut", { n: LONGEST_QUERY }));
  if (first.results.length && first.results.every((result) => result.missing.length))
    notes.push(t("partial"));
  return [notes.length > 0 && h("p.notice", { role: "status" }, notes.join(" ")), list];
}

/** @param {Result} result */
function row(result) {
  const { date, told_on, told_as, missing } = result;
  const told =
    told_on === date ? t("in_brief") : told_on && t("in_brief_of", { date: day(told_on, "short") });
  return storyRow(
    result,
    day(date),
    told_on && told_as && cardLink(told_on, told_as, told),
    missing.length > 0 && t("lacks", { words: listed(missing) }),
    unseen(result),
  );
}
