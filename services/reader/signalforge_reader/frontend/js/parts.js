// Small pieces that several pages use.

import { get } from "./api.js";
import { h, link, nodes } from "./dom.js";
import { t } from "./language.js";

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
 * @param {Listed} story
 * @param {Child[]} notes
 */
export function storyRow(story, ...notes) {
  const publishers = t("publishers", { n: Math.max(story.publishers, 1) });
  return h(
    "li",
    {},
    link(`stories/${story.story_id}`, story.title),
    meta(badge(story.change_type), publishers, notes),
  );
}

/**
 * A list whose further pages come at the press of a button.
 * @template T
 * @param {string} path
 * @param {Record<string, string | number | null>} parameters
 * @param {(result: T) => HTMLElement} row
 * @param {{ empty?: string, into?: HTMLElement, within?: HTMLElement }} options
 * @returns {Promise<Child>}
 */
export async function paged(path, parameters, row, { empty = "", into = h("ol.rows"), within = into } = {}) {
  /** @type {Page<T>} */
  let page = await get(path, parameters);
  if (!page.results.length) return empty && h("p.empty", {}, empty);
  into.append(...page.results.map(row));
  const more = /** @type {HTMLButtonElement} */ (h("button.button", {}, t("more")));
  more.addEventListener("click", async () => {
    more.disabled = true;
    try {
      page = await get(path, { ...parameters, cursor: page.next });
      const rows = page.results.map(row);
      into.append(...rows);
      rows[0]?.querySelector("a")?.focus();
      more.textContent = t("more");
      more.hidden = !page.next;
    } catch {
      more.textContent = t("retry");
    }
    more.disabled = false;
  });
  return [within, page.next !== null && more];
}

/**
 * A one-field form that puts its value in the page's address.
 * @param {string} path
 * @param {{ name: string, value: string, label: string, action: string }} field
 */
export function lookup(path, { name, value, label, action }) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { type: "search", value, "aria-label": label, placeholder: label })
  );
  /** @type {EventListener} */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `#/${path}?${new URLSearchParams({ [name]: input.value.trim() })}`;
  };
  return h("form", { role: "search", onsubmit }, input, h("button.button", {}, action));
}
