// The briefs by date.

import { h, link } from "../dom.js";
import { day, t } from "../language.js";
import { meta, paged } from "../parts.js";
import { unseen } from "../visits.js";

/** @returns {Promise<View>} */
export default async function historyPage() {
  const list = await paged("history", {}, row, { empty: t("no_history") });
  return {
    title: t("history"),
    content: [h("h1", {}, t("history")), h("p.pager", {}, link("since", t("catch_up"))), list],
  };
}

/** @param {BriefSummary} brief */
function row({ date, edition, counts, degraded, headlines }) {
  return h(
    "li",
    {},
    h("b", {}, link(`briefs/${date}`, day(date, "full"))),
    meta(
      edition > 1 && t("edition", { n: edition }),
      t("items", { n: counts.items }),
      t("stories", { n: counts.stories }),
      degraded && t("incomplete"),
      unseen({ date, edition }),
    ),
    h(
      "ul",
      {},
      headlines.map((headline) => h("li", {}, headline)),
    ),
  );
}
