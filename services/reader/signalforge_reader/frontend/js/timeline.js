// A story's days. Each has its developments, with their reports and comment folded beneath.

import { headline, LISTED_PUBLISHERS, telling } from "./cards.js";
import { h, outside } from "./dom.js";
import { sentence } from "./evidence.js";
import { day, t } from "./language.js";
import { addressOf, badge, cardLink, meta } from "./parts.js";
import { unseen } from "./visits.js";

export const NO_CHANGE = "NO_MATERIAL_CHANGE";

/** @param {Story} story */
export function timeline(story) {
  return h("ol.timeline", {}, story.timeline.map(step));
}

/** @param {Day} today */
function step(today) {
  const { date, change_type, reported, developments } = today;
  /** @param {BriefStory} card */
  const headlined = (card) => developments.find(({ said }) => said.item_id === card.headline.item_id);
  const others = developments.filter((each) => !reported.some((card) => headlined(card) === each));
  const [told, untold] = [others.filter((each) => each.told), others.filter((each) => !each.told)];
  const last = reported.at(-1);
  const alone = developments.length + reported.length === 1;
  const rest = h(
    "ol.developments",
    {},
    untold.map((each) => development(each, { typed: !alone })),
  );
  return h(
    `li.${change_type}`,
    { "data-at": date },
    meta(
      h("time", { datetime: date }, day(date, "full")),
      badge(change_type),
      t("publishers", { n: today.publishers }),
      last && cardLink(date, last.story_id, t("in_brief")),
      unseen(today),
    ),
    heldBack(today),
    last && publishers(last, today),
    reported.map((card) => [
      h("h3", {}, headline(card)),
      telling(
        card,
        developments.map(({ said }) => said),
      ),
      folds(headlined(card)),
    ]),
    told.length > 0 &&
      h(
        "ol.developments",
        {},
        told.map((each) => development(each, { typed: true })),
      ),
    untold.length > 0 && (last ? fold(t("untold", { n: untold.length }), rest) : rest),
  );
}

/** @param {Day} today */
function heldBack({ date, edition, rank, held_back, change_type, items }) {
  if (change_type === NO_CHANGE && held_back !== "muted") return h("p.why", {}, t("no_change", { n: items }));
  if (!held_back) return false;
  const ranked = h("a", { href: addressOf(`ranked/${date}`, { edition }) }, t("ranked_at", { n: rank ?? 0 }));
  return meta(t(`held_${held_back}`), ranked);
}

/**
 * All that the card counts, if it had no room for them. Its "more" leads here.
 * @param {BriefStory} card
 * @param {Day} today
 */
function publishers(card, { developments }) {
  const known = [...card.sources, ...developments.flatMap((each) => (each.told ? each.reports : []))];
  const names = (card.independent ?? []).map((name) =>
    outside(known.find((source) => source.publisher === name)?.url ?? "", name),
  );
  const summary = h("summary", {}, t("independent", { n: names.length }));
  return names.length > LISTED_PUBLISHERS && h("details", { "data-opens": "" }, summary, meta(names));
}

/**
 * @param {Development} happening
 * @param {{ typed: boolean }} options a day's only development has the day's badge
 */
function development(happening, { typed }) {
  const { change_type, said } = happening;
  return h(
    "li",
    {},
    h("p", {}, typed && [badge(change_type), " "], sentence(said, { stop: false })),
    folds(happening),
  );
}

/** @param {Development | undefined} happening */
function folds(happening) {
  if (!happening) return false;
  const [only, second] = happening.reports;
  return [
    only && !second
      ? meta(outside(only.url, only.publisher), discussions(only))
      : sources("reports", happening.reports),
    sources("comment", happening.comment),
  ];
}

/**
 * @param {string} kind
 * @param {Source[]} listed
 */
function sources(kind, listed) {
  const rows = listed.map((source) =>
    h("li", {}, outside(source.url, source.title), meta(source.publisher, discussions(source))),
  );
  return listed.length > 0 && fold(t(kind, { n: listed.length }), h("ol.rows", {}, rows));
}

/** @param {Source} source */
function discussions(source) {
  return source.discussions.map((url) => outside(url, t("discussion")));
}

/**
 * @param {string} summary
 * @param {Child} content
 */
function fold(summary, content) {
  return h("details", {}, h("summary", {}, summary), content);
}
