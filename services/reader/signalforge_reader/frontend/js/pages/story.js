// A story across its days: what we knew, what was new at each step, and who reported it.

import { get, lineage } from "../api.js";
import { telling } from "../cards.js";
import { bars, line } from "../charts.js";
import { h, link, outside } from "../dom.js";
import { cited, mark } from "../evidence.js";
import { day, t } from "../language.js";
import { badge, meta } from "../parts.js";

const NO_CHANGE = "NO_MATERIAL_CHANGE";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function storyPage({ parts: [id = ""], about }) {
  /** @type {Story} */
  const story = await get(`stories/${encodeURIComponent(id)}`);
  const items = story.timeline.reduce((sum, step) => sum + step.items, 0);
  const coverage = story.timeline.map((step) => ({
    label: day(step.date, "short"),
    value: step.items,
    text: String(step.items),
    quiet: step.change_type === NO_CHANGE,
  }));
  const readings = story.readings.map(({ time, value, text }) => ({
    label: day(time, "short"),
    value: Number(value),
    text,
  }));
  const content = [
    h("h1.long", {}, story.title),
    meta(
      t("days", { n: story.timeline.length }),
      t("items", { n: items }),
      t("publishers", { n: story.sources.length }),
    ),
    readings.length > 1 && line(readings, t("readings", { unit: story.readings[0]?.unit ?? "" })),
    coverage.length > 1 && bars(coverage, t("coverage")),
    h("h2", {}, t("timeline")),
    h("ol.timeline", {}, story.timeline.map(step)),
    h("h2", {}, t("sources")),
    h(
      "div.publishers",
      {},
      story.sources.map((each) => publisher(each, story.sources.length < 5)),
    ),
    about.operator_pages && corrections(story),
  ];
  return { title: story.title, content };
}

/** @param {Day} step */
function step({ date, change_type, items, changes, reported }) {
  const list = h("ol.rows", {}, changes.map(change));
  return h(
    `li.${change_type}`,
    {},
    meta(
      h("time", { datetime: date }, day(date, "full")),
      badge(change_type),
      t("items", { n: items }),
      reported.length > 0 && link(`briefs/${date}`, t("in_brief")),
    ),
    reported.map((told) => [h("h3", {}, told.title, mark(told.headline)), telling(told)]),
    change_type === NO_CHANGE && h("p.before", {}, t("no_change")),
    changes.length > 0 &&
      (reported.length ? h("details", {}, h("summary", {}, t("ledger", { n: changes.length })), list) : list),
  );
}

/** @param {Change} entry */
function change(entry) {
  return h(
    "li",
    {},
    meta(badge(entry.change_type), entry.publisher),
    cited(entry, entry.what_is_new),
    entry.known_before && h("p.why", {}, t("knew"), entry.known_before),
  );
}

/**
 * @param {Story["sources"][number]} source
 * @param {boolean} open
 */
function publisher({ publisher, items }, open) {
  const rows = items.map((item) =>
    h(
      "li",
      {},
      outside(item.url, item.title),
      item.discussions.length > 0 && meta(item.discussions.map((url) => outside(url, t("discussion")))),
    ),
  );
  return h(
    "details",
    { open: open && "" },
    h("summary", {}, `${publisher} · ${t("items", { n: items.length })}`),
    h("ol.rows", {}, rows),
  );
}

/**
 * The reader cannot write, so it shows the commands that can.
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
