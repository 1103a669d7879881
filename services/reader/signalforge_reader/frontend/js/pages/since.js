// Catching up: several briefs as one. Without a date, it has the main stories of the last week.

import { get } from "../api.js";
import { h } from "../dom.js";
import { day, t } from "../language.js";
import { sections } from "../sections.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function sincePage({ parts: [since = ""], about }) {
  /** @type {Brief} */
  const brief = await get("catch-up", { since });
  const title = t("since", { date: day(brief.since ?? since) });
  const input = /** @type {HTMLInputElement} */ (
    h("input", {
      type: "date",
      required: "",
      value: brief.since ?? "",
      max: about.latest ?? "",
      "aria-label": t("since_label"),
    })
  );
  /** @type {EventListener} */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `#/since/${input.value}`;
  };
  const content = [
    h("h1", {}, title),
    h("p.note", {}, brief.summary),
    h("form", { onsubmit }, input, h("button.button", {}, t("catch_up"))),
    sections(brief),
  ];
  return { title, content };
}
