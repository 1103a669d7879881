// A date's briefs, in layers: the lead and the counts, the must-know stories, then the rest.

import { get } from "../api.js";
import { trendRow } from "../cards.js";
import { h, link, nodes, outside } from "../dom.js";
import { sentence } from "../evidence.js";
import { day, moment, number, t } from "../language.js";
import { meta, paged } from "../parts.js";
import { section, sections } from "../sections.js";
import { unseen, unseenSince } from "../visits.js";

const PROGRESS_MILLISECONDS = 1500;

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function briefPage({ parts, about }) {
  const date = parts[0] || about.latest;
  if (!date) return waiting(about);
  /** @type {[Editions, Child]} */
  const [{ results, earlier, later }, arrivals] = await Promise.all([
    get(`briefs/${encodeURIComponent(date)}/editions`),
    about.operator_pages && date === about.latest && inbox(),
  ]);
  const content = [
    h("h1", {}, day(date, "full")),
    days(earlier, !parts[0] && date, later),
    about.operator_pages && !earlier && !results[0]?.counts.items && (await skipped()),
    results.map((brief, at) =>
      edition(brief, { several: results.length > 1, latest: !at, operator: about.operator_pages }),
    ),
    arrivals,
  ];
  return { title: day(date), content };
}

/**
 * The way to the briefs before and after. Today's address moves on each day, so it offers one that stays.
 * @param {string | null} earlier
 * @param {string | false} today
 * @param {string | null} later
 */
function days(earlier, today, later) {
  /** @type {(date: string, rel: "prev" | "next") => HTMLElement} */
  const to = (date, rel) =>
    h("a", { href: `#/briefs/${date}`, rel }, t(`day_${rel}`, { date: day(date, "short") }));
  return h(
    "nav.days",
    { "aria-label": t("other_days") },
    earlier && to(earlier, "prev"),
    today && link(`briefs/${today}`, t("dated_link")),
    later && to(later, "next"),
  );
}

/** Why a first brief has read nothing, if it is because every entry was old. */
async function skipped() {
  /** @type {Page<SourceHealth>} */
  const { results } = await get("sources");
  return tooOld(results.reduce((sum, source) => sum + (source.dropped.too_old ?? 0), 0));
}

/** @param {number} n */
function tooOld(n) {
  return n > 0 && h("p.notice", {}, t("too_old", { n }));
}

/**
 * @param {Brief} brief
 * @param {{ several: boolean, latest: boolean, operator: boolean }} setting
 */
function edition(brief, { several, latest, operator }) {
  const counts = { ...brief.counts, told: brief.stories.length };
  const shown = /** @type {const} */ (["items", "stories", "repeats", "told"]);
  const ranked = `ranked/${brief.date}?edition=${brief.edition}`;
  const mark = unseen(brief);
  return [
    several && h("h2.edition", {}, `${t("edition", { n: brief.edition })} · ${moment(brief.published_at)}`),
    mark && meta(mark),
    brief.stories.length > 1 &&
      h(
        "p.lead",
        {},
        brief.lead.map((claim) => sentence(claim)),
      ),
    brief.quiet && h("p.lead", {}, t(brief.stories.length ? "quiet" : "nothing")),
    h(
      "ul.counts",
      {},
      shown.map((name) => h("li", {}, h("b", {}, number(counts[name])), t(`count_${name}`))),
    ),
    brief.invented && h("p.note", {}, t("invented")),
    brief.degraded.map(({ message }) => h("p.notice", {}, h("b", {}, t("degraded")), " ", message)),
    sections(brief),
    latest &&
      brief.trends.length > 0 &&
      section("trends", [
        h(
          "ol.rows",
          {},
          brief.trends.map((trend) => trendRow(trend, { operator, brief: true })),
        ),
      ]),
    h(
      "p.pager",
      {},
      operator && counts.stories > 0 && link(ranked, t("all_stories", { n: counts.stories })),
      link("since", t("catch_up")),
      link("history", t("earlier")),
    ),
    h("p.note", {}, t("judges", { curator: brief.curator, editor: brief.editor }), " ", brief.note),
  ];
}

async function inbox() {
  const list = await paged("inbox", { limit: 5 }, (/** @type {Arrival} */ item) =>
    h(
      "li",
      {},
      outside(item.url, item.title),
      meta(item.publisher, moment(item.seen_at), unseenSince(item.seen_at)),
    ),
  );
  return section("inbox", nodes(list).filter(Boolean));
}

/**
 * @param {About} about
 * @returns {View}
 */
function waiting({ progress }) {
  if (!progress?.sources && !progress?.items) {
    return {
      title: t("first_none"),
      content: [
        h("h1", {}, t("first_none")),
        h("p.empty", {}, t("first_empty")),
        h("p.pager", {}, link("settings", t("settings"))),
      ],
      refresh: PROGRESS_MILLISECONDS,
    };
  }
  const { sources, sources_tried: tried, items, closing } = progress;
  const failed = progress.sources_failing === sources && !closing;
  const said = t(failed ? "first_failed" : closing ? "first_judging" : "first_collecting", {
    n: sources,
    tried,
    items,
  });
  const bar = h("progress", {
    "aria-label": t("first"),
    max: String(sources),
    value: !closing && String(tried),
  });
  return {
    title: t("first"),
    content: [
      h("h1", {}, t("first")),
      !failed && bar,
      h("p.empty", { role: "status" }, said),
      !items && tooOld(progress.too_old),
    ],
    refresh: PROGRESS_MILLISECONDS,
  };
}
