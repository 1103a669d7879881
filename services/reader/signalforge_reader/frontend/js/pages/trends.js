// Trends, with their evidence over time.

import { trendRow } from "../cards.js";
import { dailyBars } from "../charts.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { paged } from "../parts.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function trendsPage({ about }) {
  const row = (/** @type {Trend} */ trend) =>
    trendRow(trend, { operator: about.operator_pages, chart: chart(trend) });
  const list = await paged("trends", {}, row, { empty: t("no_trends") });
  return { title: t("trends"), content: [h("h1", {}, t("trends")), list] };
}

/**
 * The stories that are listed, by the day on which each began, up to the trend's last edition.
 * @param {Trend} trend
 */
function chart({ stories, history = [] }) {
  const counts = new Map(history.map(({ date }) => [date, 0]));
  for (const { date } of stories) counts.set(date, (counts.get(date) ?? 0) + 1);
  return dailyBars(counts, t("trend_chart"));
}
