// Small pieces that several pages use.

import { get } from "./api.js";
import { h, link, nodes } from "./dom.js";
import { t } from "./language.js";
import { pagesShown } from "./place.js";

/** The API takes no longer one. */
export const LONGEST_QUERY = 200;

/** @param {string} kind a change type or a state */
export function badge(kind) {
  return h(`span.badge.${kind}`, {}, t(kind));
}

/** @param {Child[]} parts */
export function meta(...parts) {
  return h(
    "p.meta",
    {},
    nodes(parts).map((part) => (typeof part === "string" ? h("span", {}, part) : part)),
  );
}

/**
 * The address of one of our pages. Empty parameters are left out.
 * @param {string} path
 * @param {Record<string, string | number | null>} parameters
 */
export function addressOf(path, parameters) {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length ? `#/${path}?${new URLSearchParams(given)}` : `#/${path}`;
}

/**
 * A link that opens a date's brief at a story's card.
 * @param {string} date
 * @param {string} storyId
 * @param {Child} words
 */
export function cardLink(date, storyId, words) {
  return h("a", { href: addressOf(`briefs/${date}`, { at: storyId }) }, words);
}

/**
 * @param {Listed} story
 * @param {Child[]} notes
 */
export function storyRow(story, ...notes) {
  const publishers = t("publishers", { n: story.publishers });
  return h(
    "li",
    {},
    link(`stories/${story.story_id}`, story.title),
    meta(badge(story.change_type), publishers, notes),
  );
}

/**
 * @typedef {object} ListOptions
 * @property {string} [empty] what to say if there is nothing
 * @property {HTMLElement} [into] takes the rows
 * @property {HTMLElement} [within] is shown, and holds `into`
 * @property {(last: any) => Child} [ending] what to show after the last page
 */

/**
 * A list whose further pages come at the press of a button, and are there again on the way back.
 * @template T
 * @template {Page<T>} P
 * @param {string} path
 * @param {Record<string, string | number | null>} parameters
 * @param {(result: T) => HTMLElement} row
 * @param {ListOptions} options
 * @returns {Promise<{ first: P, list: Child }>}
 */
export async function pagedList(path, parameters, row, options = {}) {
  const { empty = "", into = h("ol.rows"), within = into, ending } = options;
  const more = h("button.button", {}, t("more"));
  const foot = h("div.foot", {}, more);
  let pages = 0;
  let busy = false;
  /** @type {string | null} */
  let cursor = null;

  const extend = async () => {
    /** @type {P} */
    const page = await get(path, { ...parameters, cursor });
    const rows = page.results.map(row);
    into.append(...rows);
    cursor = page.next;
    Object.assign(into.dataset, { list: path, pages: ++pages });
    if (!cursor) foot.replaceChildren(...nodes(ending?.(page)));
    return { page, rows };
  };
  more.addEventListener("click", async () => {
    if (busy) return;
    busy = true;
    try {
      (await extend()).rows[0]?.querySelector("a")?.focus();
      more.textContent = t("more");
    } catch {
      more.textContent = t("retry");
    }
    busy = false;
  });

  const wanted = pagesShown(path);
  const { page: first } = await extend();
  while (cursor && (pages < wanted || !into.hasChildNodes())) await extend();
  return { first, list: into.hasChildNodes() ? [within, foot] : empty && h("p.empty", {}, empty) };
}

/**
 * The list alone, for a page that needs nothing else of the answer.
 * @template T
 * @param {string} path
 * @param {Record<string, string | number | null>} parameters
 * @param {(result: T) => HTMLElement} row
 * @param {ListOptions} options
 */
export async function paged(path, parameters, row, options = {}) {
  return (await pagedList(path, parameters, row, options)).list;
}

/**
 * A one-field form that puts its value in the page's address.
 * @param {string} path
 * @param {object} field
 * @param {string} field.name
 * @param {string} field.value
 * @param {string} field.label
 * @param {string} field.action
 * @param {boolean} [field.first] it gets the keyboard when the page opens
 * @param {Record<string, string | null>} [field.others] further parameters of the address
 */
export function lookup(path, { name, value, label, action, first = false, others = {} }) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", {
      type: "search",
      value,
      "aria-label": label,
      placeholder: label,
      "data-first": (first || !!value) && "",
    })
  );
  /** @type {EventListener} */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = addressOf(path, { ...others, [name]: input.value.trim() });
  };
  return h("form", { role: "search", onsubmit }, input, h("button.button", {}, action));
}
