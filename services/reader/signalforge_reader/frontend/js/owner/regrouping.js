// On a story's page: merge it with another, split articles from it, or take either back.

import { get } from "../api.js";
import { h, nodes } from "../dom.js";
import { day, t } from "../language.js";
import { attempt, field, form, statusLine, undoRows } from "./controls.js";
import { overview, Refusal, send } from "./service.js";

/** @param {Story} story */
export async function regrouping(story) {
  const status = statusLine();
  const { corrections } = await overview({ afresh: true }).catch(() => ({ corrections: [] }));
  const own = corrections.filter(
    ({ story_id, what }) => story_id === story.story_id || what.includes(story.story_id),
  );
  return [
    h("details.publishers", {}, h("summary", {}, t("merge_title")), merging(story, status)),
    h("details.publishers", {}, h("summary", {}, t("split_title")), splitting(story, status)),
    status,
    h("ol.rows.with-buttons", {}, undoRows(own, status, redrawPage)),
  ];
}

async function redrawPage() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {Record<string, unknown>} command */
async function regroup(command) {
  const outcome = await send(command);
  await redrawPage();
  return outcome;
}

/**
 * @param {Story} story
 * @param {HTMLElement} status
 */
function merging({ story_id: story }, status) {
  const words = field(t("merge_find"), { type: "search", required: "", maxlength: "200" });
  const found = h("ol.rows.with-buttons");
  const find = async () => {
    /** @type {Page<Result>} */
    const { results } = await get("search", { q: words.input.value, limit: 8 });
    const others = results.filter((result) => result.story_id !== story);
    const rows = others.map(({ story_id: other, title, date }) => {
      const onclick = () => attempt(status, () => regroup({ action: "merge", story, other }));
      const name = h("span", {}, title, h("span.why", {}, ` ${day(date, "short")}`));
      return h("li", {}, name, h("button.button", { onclick }, t("merge")));
    });
    found.replaceChildren(...nodes(rows));
    return others.length ? "" : t("no_results", { q: words.input.value });
  };
  return [form(words.element, t("search"), status, find), found];
}

/**
 * @param {Story} story
 * @param {HTMLElement} status
 */
function splitting({ story_id: story, sources }, status) {
  const boxes = sources
    .flatMap((each) => each.items)
    .map((item) => field(`${item.title} (${item.publisher})`, { type: "checkbox", value: item.item_id }));
  const split = async () => {
    const articles = boxes.filter(({ input }) => input.checked).map(({ input }) => input.value);
    if (!articles.length) throw new Refusal(t("split_none"));
    return regroup({ action: "split", story, articles });
  };
  return form(
    boxes.map((box) => box.element),
    t("split"),
    status,
    split,
  );
}
