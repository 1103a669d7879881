// A story and a trend, as a brief tells them.

import { h, link, outside } from "./dom.js";
import { mark, sentence, withFacts } from "./evidence.js";
import { day, t } from "./language.js";
import { verdicts } from "./owner/controls.js";
import { addressOf, badge, meta } from "./parts.js";

export const LISTED_PUBLISHERS = 5;
const STORIES_OF_A_TREND = 3;

/**
 * @param {BriefStory} story
 * @param {string} date that of the brief that told it
 */
export function storyCard(story, date) {
  const rumoured =
    story.headline.text !== story.title && t("reported_by", { name: story.headline.publisher });
  return h(
    `article.story.${story.change_type}${story.must_know ? ".major" : ""}`,
    { "data-at": story.story_id },
    meta(badge(story.change_type), t("publishers", { n: story.publishers }), rumoured),
    h("h3", {}, headline(story, `stories/${story.story_id}`)),
    telling(story),
    story.why_here && h("p.why", {}, story.why_here),
    sources(story, date),
    verdicts(story.story_id, ["useful", "not_useful", "follow", "mute"]),
  );
}

/**
 * A story's title. Its numbers open their facts, and its words lead to `path`, if there is one.
 * @param {BriefStory} story
 * @returns {Child}
 */
export function headline({ title, headline: claim }, path = "") {
  let runs = 0;
  /** @param {string} words */
  const linked = (words) => {
    // A button cannot stand inside a link. The keyboard meets the first run alone, under the whole title.
    const role = runs++ ? { tabindex: "-1", "aria-hidden": "true" } : { "aria-label": title };
    return h("a", { href: `#/${path}`, ...(words === title ? {} : role) }, words);
  };
  // The claim is the title, after any words that say who reports a rumour.
  const opening = Array.from(claim.text).length - Array.from(title).length;
  return [withFacts(claim, path ? linked : String, opening), [claim, ...(claim.also ?? [])].map(mark)];
}

/**
 * What happened, what changed, and the analysis.
 * @param {BriefStory} story
 * @param {Claim[] | null} placed on a timeline, the changes that have places of their own
 * @returns {Child}
 */
export function telling(story, placed = null) {
  const happened = story.claims.filter((claim) => claim.kind === "happened");
  const changed = story.claims.filter(
    (claim) => claim.kind === "changed" && !placed?.some(({ text }) => text === claim.text),
  );
  const steps = changed.at(-1)?.text === story.headline.text ? changed.slice(0, -1) : changed;
  const before = placed ? null : story.last_reported;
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

/**
 * The names and the "more" add up to the card's count, which leaves out copies and aggregators.
 * @param {BriefStory} story
 * @param {string} date
 */
function sources(story, date) {
  const firsts = story.sources.filter(
    (one, at, all) => all.findIndex((s) => s.publisher === one.publisher) === at,
  );
  const counted = firsts.filter((source) => story.independent?.includes(source.publisher));
  const named = (counted.length ? counted : firsts).slice(0, Math.min(LISTED_PUBLISHERS, story.publishers));
  const unlisted = story.publishers - named.length;
  const thread = story.sources.flatMap((source) => source.discussions)[0];
  const line = meta(
    named.map((source) => outside(source.url, source.publisher)),
    unlisted > 0 && link(`stories/${story.story_id}?at=${date}`, t("others", { n: unlisted })),
    !!thread && outside(thread, t("discussion")),
  );
  line.classList.add("sources");
  return line;
}

/**
 * In a brief, a trend has its latest stories and leads to the Trends page. There it has them all
 * and a chart, and its name leads to a search.
 * @param {Trend} trend
 * @param {{ operator: boolean, brief?: boolean, chart?: Child }} options a story's page may not be public
 */
export function trendRow(trend, { operator, brief = false, chart }) {
  const counts = [t("stories", { n: trend.stories.length }), t("days", { n: trend.days })];
  const stories = trend.stories.slice(0, brief ? STORIES_OF_A_TREND : undefined).map((story) => {
    const title = operator ? link(`stories/${story.story_id}`, story.title) : outside(story.url, story.title);
    return h("li", {}, title, h("span.why", {}, ` ${day(story.date, "short")}`));
  });
  const href = brief ? addressOf("trends", { at: trend.trend_id }) : addressOf("search", { q: trend.label });
  return h(
    "li.trend",
    { "data-at": trend.trend_id },
    meta(badge(trend.state), counts, t("publishers", { n: trend.publishers })),
    h("h3", {}, h("a", { href }, trend.label)),
    h("p.why", {}, t(`means_${trend.state}`)),
    chart,
    h("ul", {}, stories),
  );
}
