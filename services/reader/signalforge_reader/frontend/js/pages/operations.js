// For the operator: source health, runs, spend, and the path of one article.

import { get } from "../api.js";
import { h, link } from "../dom.js";
import { day, moment, number, phraseOr, t } from "../language.js";
import { badge, lookup, paged } from "../parts.js";

const REFRESH_MILLISECONDS = 5000;
const LONGEST_ADDRESS = 4000;

/** @type {Record<string, (query: URLSearchParams) => Promise<Child>>} */
const TABS = {
  sources,
  runs: () =>
    table(
      "runs",
      ["col_date", "col_state", "col_items", "col_decided", "col_rejections", "col_published"],
      (/** @type {Run} */ run) => [
        run.date ? day(run.date) : "–",
        [badge(run.state), run.failure && h("p.why", {}, run.failure)],
        ...[run.items, run.decided, run.rejections].map(number),
        run.published_at ? moment(run.published_at) : "–",
      ],
    ),
  spend: () =>
    table(
      "spend",
      ["col_date", "col_stage", "col_model", "col_calls", "col_in", "col_out", "col_usd"],
      (/** @type {Spend} */ row) => [
        day(row.day),
        row.stage,
        row.model,
        ...[row.calls, row.input_tokens, row.output_tokens].map(number),
        row.usd.toFixed(2),
      ],
    ),
  why,
};

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function operationsPage({ parts: [asked = ""], query }) {
  const current = Object.hasOwn(TABS, asked) ? asked : "sources";
  const tabs = Object.keys(TABS).map((name) =>
    h("a", { href: `#/operations/${name}`, "aria-current": name === current && "page" }, t(name)),
  );
  const content = [
    h("h1", {}, t("operations")),
    h("nav.tabs", { "aria-label": t("operations") }, tabs),
    await TABS[current]?.(query),
  ];
  return { title: t(current), content, refresh: current === "why" ? 0 : REFRESH_MILLISECONDS };
}

function sources() {
  const columns = ["source", "col_state", "col_items", "col_dropped", "col_success", "col_next"];
  return table("sources", columns, (/** @type {SourceHealth} */ source) => [
    [
      source.name,
      // Two feeds can have one title, and even one path. The id is what `sources remove` takes.
      h("p.why", {}, source.label !== source.name && source.label, " ", h("code", {}, source.id)),
      source.error && h("p.why", {}, source.error),
      !source.items &&
        !!source.dropped.too_old &&
        h("p.why", {}, t("too_old", { n: source.dropped.too_old })),
    ],
    badge(source.state),
    number(source.items),
    Object.entries(source.dropped).map(([reason, count]) =>
      h("div", {}, `${number(count)} ${phraseOr("dropped", reason)}`),
    ),
    source.last_success_at ? moment(source.last_success_at) : "–",
    moment(source.next_try_at),
  ]);
}

/**
 * @template T
 * @param {string} path
 * @param {string[]} columns
 * @param {(result: T) => Child[]} cells
 */
function table(path, columns, cells) {
  const into = h("tbody");
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      columns.map((column) => h("th", { scope: "col" }, t(column))),
    ),
  );
  const within = h(
    "div.scroller",
    { tabindex: "0", role: "region", "aria-label": t(path) },
    h("table", {}, head, into),
  );
  const row = (/** @type {T} */ result) =>
    h(
      "tr",
      {},
      cells(result).map((cell) => h("td", {}, cell)),
    );
  return paged(path, {}, row, { empty: t(`no_${path}`), into, within });
}

/** @param {URLSearchParams} query */
async function why(query) {
  const url = query.get("url") ?? "";
  const isAddress = /^(https?:\/\/)?[^\s/]+[.:][^\s/]/i.test(url) && url.length <= LONGEST_ADDRESS;
  /** @type {Trace | null} */
  const trace = isAddress ? await get("why", { url }) : null;
  return [
    lookup("operations/why", {
      name: "url",
      value: url,
      label: t("why_label"),
      action: t("trace"),
      first: true,
    }),
    trace
      ? h(
          "ol.timeline",
          {},
          trace.steps.map((step) => h("li", {}, step)),
        )
      : h("p.note", {}, t(url ? "why_bad" : "why_hint")),
    trace?.story_id && h("p.pager", {}, link(`stories/${trace.story_id}`, t("open_story"))),
  ];
}
