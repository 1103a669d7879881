// Where the reader was on each page of the tab's history: the scroll, the open lists, the pages of
// "Show more" and the keyboard's position. A page is drawn afresh at each visit, so this puts them back.

import { recall, remember } from "./memory.js";

const CONTROLS = "a, button, summary, input, [tabindex]";
const KEPT_PLACES = 50;

/**
 * @typedef {object} Place
 * @property {number} top
 * @property {string[]} open the names of the open folds
 * @property {string | undefined} focus the name of the control that had the keyboard
 * @property {number[]} sideways how far each table was scrolled
 * @property {Record<string, number>} pages how many pages each list had
 */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Map<string, Place>} */
const places = new Map(recall("sessionStorage", "places") ?? []);
/** The history entry whose page is on the screen, if that is not an error. */
let drawn = "";

/** The id of the current history entry. A new entry is given one. */
export function entry() {
  if (!history.state?.entry) history.replaceState({ entry: Math.random().toString(36).slice(2) }, "");
  return /** @type {string} */ (history.state.entry);
}

/**
 * How many pages a list had when the reader left it.
 * @param {string} list
 */
export function pagesShown(list) {
  return places.get(entry())?.pages[list] ?? 1;
}

/** Notes the place on the page that is on the screen, even if the address has moved on. */
export function notePlace() {
  if (!drawn) return;
  const lists = /** @type {HTMLElement[]} */ ([...main.querySelectorAll("[data-list]")]);
  places.delete(drawn); // so that it counts as the newest
  places.set(drawn, {
    top: scrollY,
    open: [...named("summary")].filter(([, fold]) => fold.matches("[open] > *")).map(([name]) => name),
    focus: [...named(CONTROLS)].find(([, control]) => control === document.activeElement)?.[0],
    sideways: [...main.querySelectorAll(".scroller")].map((scroller) => scroller.scrollLeft),
    pages: Object.fromEntries(lists.map(({ dataset }) => [dataset.list, Number(dataset.pages)])),
  });
  remember("sessionStorage", "places", [...places].slice(-KEPT_PLACES));
}

/** An error page has no place of its own, and must not overwrite that of the page it stands for. */
export function leavePlace() {
  drawn = "";
}

/** Call it once the page is drawn. It says whether the reader had been here before. */
export function returnToPlace() {
  drawn = entry();
  const place = places.get(drawn);
  if (!place) return false;
  for (const [name, summary] of named("summary")) {
    summary.parentElement?.toggleAttribute("open", place.open.includes(name));
  }
  main.querySelectorAll(".scroller").forEach((scroller, at) => {
    scroller.scrollLeft = place.sideways[at] ?? 0;
  });
  named(CONTROLS)
    .get(place.focus ?? "")
    ?.focus({ preventScroll: true });
  scrollTo(0, place.top);
  return true;
}

/**
 * Goes to the element that an address names with `?at=`, and says whether there is one.
 * @param {string | null} anchor
 */
export function goTo(anchor) {
  const target = anchor && main.querySelector(`[data-at="${CSS.escape(anchor)}"]`);
  if (!target) return false;
  target.classList.add("arrived");
  target.querySelector("[data-opens]")?.setAttribute("open", "");
  target.querySelector("a")?.focus({ preventScroll: true });
  target.scrollIntoView();
  return true;
}

/**
 * Names that outlast a redrawing, even if the page has gained something in the meantime.
 * @param {string} selector
 */
function named(selector) {
  /** @type {Map<string, HTMLElement>} */
  const elements = new Map();
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const element of main.querySelectorAll(selector)) {
    const name = element.getAttribute("href") ?? element.ariaLabel ?? element.textContent;
    uses.set(name, (uses.get(name) ?? 0) + 1);
    elements.set(`${name} ${uses.get(name)}`, /** @type {HTMLElement} */ (element));
  }
  return elements;
}
