// A story across its days: how much was written, and what happened when.

import { get, lineage } from "../api.js";
import { dailyBars, line } from "../charts.js";
import { h } from "../dom.js";
import { day, t } from "../language.js";
import { verdicts } from "../owner/controls.js";
import { regrouping } from "../owner/regrouping.js";
import { hasToken } from "../owner/service.js";
import { meta } from "../parts.js";
import { NO_CHANGE, timeline } from "../timeline.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function storyPage({ parts: [id = ""], about }) {
  /** @type {Story} */
  const story = await get(`stories/${encodeURIComponent(id)}`);
  const coverage = new Map(story.coverage.map(({ date, items }) => [date, items]));
  const items = story.coverage.reduce((sum, each) => sum + each.items, 0);
  const eventful = story.timeline.filter((step) => step.change_type !== NO_CHANGE).map((step) => step.date);
  const readings = story.readings.map(({ time, value, text }) => ({
    label: day(time, "short"),
    value: Number(value),
    text,
  }));
  const content = [
    h("h1.long", {}, story.title),
    meta(t("days", { n: coverage.size }), t("items", { n: items })),
    verdicts(story.story_id, ["useful", "not_useful", "missed", "follow", "mute"]),
    readings.length > 1 && line(readings, t("readings", { unit: story.readings[0]?.unit ?? "" })),
    dailyBars(
      coverage,
      t(about.operator_pages ? "coverage" : "coverage_public"),
      (date) => !eventful.includes(date),
    ),
    h("h2", {}, t("timeline")),
    timeline(story),
    hasToken()
      ? [h("h2", {}, t("correct")), await regrouping(story)]
      : about.operator_pages && corrections(story),
  ];
  return { title: story.title, content };
}

/**
 * Without the token the page can change nothing, so it shows the commands that can.
 * @param {Story} story
 */
function corrections({ story_id: id, corrections: made }) {
  const commands = {
    do_follow: `story follow ${id}`,
    do_mute: `story mute ${id}`,
    do_merge: `story merge ${id} OTHER_STORY`,
    do_split: `story split ${id} ARTICLE_URL`,
    do_retype: `story retype ${id} UPDATE`,
    do_useful: `feedback useful ${id}`,
    do_not_useful: `feedback not-useful ${id}`,
  };
  const rows = Object.entries(commands).map(([purpose, words]) => {
    const command = `signalforge ${words}${lineage && ` --lineage ${lineage}`}`;
    const copy = h("button.button", {}, t("copy"));
    copy.addEventListener("click", async () => {
      await navigator.clipboard.writeText(command);
      copy.textContent = t("copied");
    });
    return h(
      "li",
      {},
      h("div", {}, h("span.why", {}, t(purpose)), h("code", {}, command)),
      isSecureContext && copy,
    );
  });
  return [
    h("h2", {}, t("corrections")),
    made.length > 0 &&
      h(
        "ol.rows",
        {},
        made.map(({ date, what }) => h("li", {}, what, meta(day(date)))),
      ),
    h("details.publishers", {}, h("summary", {}, t("correct")), h("ol.rows.commands", {}, rows)),
  ];
}
