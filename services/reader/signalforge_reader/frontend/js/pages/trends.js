// Trends, with their evidence over time.

import { trendRow } from "../cards.js";
import { bars } from "../charts.js";
import { h } from "../dom.js";
import { day, t } from "../language.js";
import { paged } from "../parts.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function trendsPage({ about }) {
  const row = (/** @type {Trend} */ trend) =>
    trendRow(trend, { operator: about.operator_pages, most: 12, chart: chart(trend) });
  const list = await paged("trends", {}, row, { empty: t("no_trends") });
  return { title: t("trends"), content: [h("h1", {}, t("trends")), list] };
}

/** @param {Trend} trend */
function chart({ history = [] }) {
  const points = history.map(({ date, state, stories }) => ({
    label: day(date, "short"),
    value: stories,
    text: String(stories),
    quiet: state === "fading",
  }));
  return points.length > 1 && bars(points, t("trend_chart"));
}
