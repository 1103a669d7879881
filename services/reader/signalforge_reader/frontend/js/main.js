// The router. A page's address is in the fragment, so any static host can serve it.

import { ApiError, config, get, lineage } from "./api.js";
import { h, isDrawn, link, nodes } from "./dom.js";
import { drawFrame, listenToKeys } from "./frame.js";
import { speak, t } from "./language.js";
import { recall, remember } from "./memory.js";
import { goTo, leavePlace, notePlace, returnToPlace } from "./place.js";
import { listenToHistory } from "./sheet.js";
import { noteVisit } from "./visits.js";

/** @type {Record<string, () => Promise<{ default: (route: Route) => Promise<View> }>>} */
const PAGES = {
  "": () => import("./pages/brief.js"),
  briefs: () => import("./pages/brief.js"),
  ranked: () => import("./pages/ranked.js"),
  stories: () => import("./pages/story.js"),
  history: () => import("./pages/history.js"),
  trends: () => import("./pages/trends.js"),
  search: () => import("./pages/search.js"),
  operations: () => import("./pages/operations.js"),
  since: () => import("./pages/since.js"),
  settings: () => import("./pages/settings.js"),
  owner: () => import("./pages/settings.js"),
  feedback: () => import("./pages/feedback.js"),
};
const OPERATOR_PAGES = ["ranked", "operations"];
/** What is missing, when the API knows nothing at a page's address. */
const MISSING = new Map([
  ["briefs", "no_brief"],
  ["ranked", "no_brief"],
  ["since", "no_brief"],
  ["stories", "no_story"],
]);
const RETRY_MILLISECONDS = 2000;
const LANGUAGE = `language:${lineage || "default"}`;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = 0;
let shownLatest = "";
let lacksCode = false;

/** @param {"load" | "navigation" | "refresh"} cause */
async function show(cause) {
  const mine = ++visit;
  const route = currentRoute();
  notePlace();
  main.setAttribute("aria-busy", String(cause !== "refresh"));
  const view = await load(route);
  if (mine !== visit) return;
  if (cause !== "refresh" || shouldRedraw(view)) draw(view, cause, route.query.get("at"));
  main.setAttribute("aria-busy", "false");
  if (view.refresh) refreshAfter(view.refresh, mine);
}

function currentRoute() {
  const [, path = "", query] = /^#?\/?([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  const [name = "", ...parts] = path.split("/");
  return { name, parts, query: new URLSearchParams(query) };
}

/**
 * A page that refreshes itself waits while the reader has text selected or a sheet open.
 * @param {View} view
 */
function shouldRedraw(view) {
  if (document.title !== titleOf(view)) return true;
  const selection = getSelection();
  const selecting = selection && !selection.isCollapsed && selection.containsNode(main, true);
  return !selecting && !document.querySelector("dialog[open]") && !isDrawn(main, view.content);
}

/**
 * @param {View} view
 * @param {"load" | "navigation" | "refresh"} cause
 * @param {string | null} anchor
 */
function draw(view, cause, anchor) {
  if (cause === "refresh") notePlace(); // the reader may have moved while it was fetched
  document.title = titleOf(view);
  main.replaceChildren(...nodes(view.content));
  if (cause === "navigation") main.focus({ preventScroll: true });
  if (view.failed) return leavePlace();
  if (returnToPlace() || goTo(anchor)) return;
  scrollTo(0, 0);
  const field = /** @type {HTMLElement | null} */ (main.querySelector("[data-first]"));
  if (cause === "navigation") field?.focus({ preventScroll: true });
}

/** @param {View} view */
function titleOf(view) {
  return `${view.title} · SignalForge`;
}

/**
 * @param {number} milliseconds
 * @param {number} mine the visit that asked for it
 */
function refreshAfter(milliseconds, mine) {
  setTimeout(() => {
    if (mine !== visit) return;
    if (document.hidden) refreshAfter(milliseconds, mine);
    else show("refresh");
  }, milliseconds);
}

/**
 * @param {ReturnType<typeof currentRoute>} route
 * @returns {Promise<View>}
 */
async function load({ name, parts, query }) {
  /** @type {About | undefined} */
  let about;
  try {
    about = /** @type {About} */ (await get("about"));
    if (lacksCode) location.reload(); // a browser never asks again for a module that it failed to get
    await speak(about.language).catch(noteLackOfCode);
    remember("localStorage", LANGUAGE, about.language);
    drawFrame(name, about.operator_pages);
    noteVisit(about);
    shownLatest = latestOf(about);
    const allowed = about.operator_pages || !OPERATOR_PAGES.includes(name);
    const page = allowed && Object.hasOwn(PAGES, name) && PAGES[name];
    if (!page) return missing("not_found");
    return await (await page().catch(noteLackOfCode)).default({ parts, query, about });
  } catch (error) {
    if (!document.querySelector(".brand")) drawFrame(name, false);
    if (!(error instanceof ApiError)) return trouble("unreachable");
    if (![404, 422].includes(error.status)) return trouble(error.status === 503 ? "no_database" : "fault");
    return missing(about ? (MISSING.get(name) ?? "not_found") : "no_lineage");
  }
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function noteLackOfCode(error) {
  lacksCode = true;
  throw error;
}

/**
 * @param {string} phrase
 * @returns {View}
 */
function missing(phrase) {
  const title = t(phrase, { name: lineage });
  const home = phrase === "no_lineage" ? h("a", { href: "./" }, t("today")) : link("", t("today"));
  return { title, content: [h("h1", {}, title), h("p.pager", {}, home)] };
}

/**
 * A page that tries again by itself.
 * @param {string} phrase
 * @returns {View}
 */
function trouble(phrase) {
  const content = [
    h("h1", {}, t("error")),
    h("p.empty", { role: "alert" }, t(phrase), " ", t("retrying")),
    h("button.button", { onclick: () => show("navigation") }, t("retry")),
  ];
  return { title: t("error"), content, refresh: RETRY_MILLISECONDS, failed: true };
}

/** @param {About} about */
function latestOf(about) {
  return `${about.latest}.${about.latest_edition}`;
}

/** A tab that was left open overnight shows the new brief when it is looked at again. */
async function catchUp() {
  if (document.hidden) return notePlace(); // a phone may discard the tab without another word
  if (currentRoute().name) return;
  /** @type {About | null} */
  const about = await get("about").catch(() => null);
  if (!about?.latest || latestOf(about) === shownLatest) return;
  history.replaceState(null, ""); // the place in the old brief means nothing in the new one
  await show("load");
}

/** Until the API answers, the language is the one that it last named, or the reader's own. */
async function start() {
  await speak(recall("localStorage", LANGUAGE) ?? (await config).language ?? "en").catch(() => {
    lacksCode = true;
  });
  if (visit) return; // the reader has moved on already
  main.replaceChildren(h("p.empty", { role: "status" }, t("loading")));
  await show("load");
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => show("navigation"));
addEventListener("pagehide", notePlace);
document.addEventListener("visibilitychange", catchUp);
listenToHistory();
listenToKeys();
start();
