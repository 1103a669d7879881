// A story and a trend, as a brief tells them.

import { h, link, outside } from "./dom.js";
import { mark, sentence } from "./evidence.js";
import { day, t } from "./language.js";
import { badge, meta } from "./parts.js";

const LISTED_PUBLISHERS = 5;

/** @param {BriefStory} story */
export function storyCard(story) {
  const rumoured =
    story.headline.text !== story.title && t("reported_by", { name: story.headline.publisher });
  return h(
    `article.story.${story.change_type}${story.must_know ? ".major" : ""}`,
    {},
    meta(badge(story.change_type), t("publishers", { n: story.publishers }), rumoured),
    h("h3", {}, link(`stories/${story.story_id}`, story.title), mark(story.headline)),
    telling(story),
    story.why_here && h("p.why", {}, story.why_here),
    sources(story),
  );
}

/**
 * What happened, what changed, and the analysis.
 * @param {BriefStory} story
 * @returns {Child}
 */
export function telling(story) {
  const happened = story.claims.filter((claim) => claim.kind === "happened");
  const changed = story.claims.filter((claim) => claim.kind === "changed");
  const steps = changed.at(-1)?.text === story.headline.text ? changed.slice(0, -1) : changed;
  const before = story.last_reported;
  const analysis = { analysis: story.analysis_kind === "analysis" && story.analysis, watch: story.watch };
  return [
    happened.length > 0 &&
      h(
        "p",
        {},
        happened.map((claim) => sentence(claim)),
      ),
    (before || steps.length > 0) &&
      h(
        "div.changes",
        {},
        steps.length > 0 && h("span.label", {}, t(before ? "what_changed" : "also_happened")),
        h(
          "ol",
          {},
          before && h("li.before", {}, t("before", { date: day(before.date, "short") }), before.title),
          steps.map((claim) => h("li", {}, sentence(claim))),
        ),
      ),
    Object.entries(analysis).map(
      ([kind, text]) => !!text && h("div.analysis", {}, h("span.label", {}, t(kind)), text),
    ),
  ];
}

/** @param {BriefStory} story */
function sources(story) {
  const firsts = story.sources.filter(
    (one, at, all) => all.findIndex((s) => s.publisher === one.publisher) === at,
  );
  const unlisted = firsts.length - LISTED_PUBLISHERS;
  const thread = story.sources.flatMap((source) => source.discussions)[0];
  return meta(
    firsts.slice(0, LISTED_PUBLISHERS).map((source) => outside(source.url, source.publisher)),
    unlisted > 0 && link(`stories/${story.story_id}`, t("others", { n: unlisted })),
    !!thread && outside(thread, t("discussion")),
  );
}

/**
 * @param {Trend} trend
 * @param {{ operator: boolean, most?: number, chart?: Child }} options a story's page may not be public
 */
export function trendRow(trend, { operator, most = 3, chart }) {
  const counts = [t("stories", { n: trend.stories.length }), t("days", { n: trend.days })];
  const stories = trend.stories.slice(0, most).map((story) => {
    const title = operator ? link(`stories/${story.story_id}`, story.title) : outside(story.url, story.title);
    return h("li", {}, title, h("span.why", {}, ` ${day(story.date, "short")}`));
  });
  return h(
    "li",
    {},
    meta(badge(trend.state), counts, t("publishers", { n: trend.publishers })),
    h("h3", {}, trend.label),
    h("ul", {}, stories),
    chart,
  );
}
