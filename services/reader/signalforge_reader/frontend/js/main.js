// The router. A page's address is in the fragment, so any static host can serve it.

import { ApiError, get } from "./api.js";
import { h, nodes } from "./dom.js";
import { closeEvidence } from "./evidence.js";
import { drawFrame, listenToKeys } from "./frame.js";
import { speak, t } from "./language.js";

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
};
const REFRESH_MILLISECONDS = 1500;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = 0;
let shownLatest = "";

/** @param {"load" | "navigation" | "refresh"} cause */
async function show(cause) {
  const mine = ++visit;
  main.setAttribute("aria-busy", String(cause !== "refresh"));
  const view = await load();
  if (mine !== visit) return;
  closeEvidence();
  document.title = `${view.title} · SignalForge`;
  main.replaceChildren(...nodes(view.content));
  main.setAttribute("aria-busy", "false");
  if (cause !== "refresh") scrollTo(0, history.state?.top ?? 0);
  if (cause === "navigation") (main.querySelector("input") ?? main).focus({ preventScroll: true });
  if (view.refresh) setTimeout(() => mine === visit && show("refresh"), REFRESH_MILLISECONDS);
}

/** @returns {Promise<View>} */
async function load() {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name = "", ...parts] = path.split("/");
  try {
    /** @type {About} */
    const about = await get("about");
    await speak(about.language);
    drawFrame(name, about.operator_pages);
    shownLatest = about.latest ?? "";
    const page = Object.hasOwn(PAGES, name) && PAGES[name];
    if (!page) return { title: t("not_found"), content: h("h1", {}, t("not_found")) };
    return await (await page()).default({ parts, query: new URLSearchParams(query), about });
  } catch (error) {
    if (!document.querySelector(".brand")) drawFrame(name, false);
    const content = [
      h("h1", {}, t("error")),
      h("p.empty", { role: "alert" }, error instanceof ApiError ? error.message : t("unreachable")),
      h("button.button", { onclick: () => show("navigation") }, t("retry")),
    ];
    return { title: t("error"), content };
  }
}

/** A tab that was left open overnight shows the new brief when it is looked at again. */
async function catchUp() {
  if (document.hidden || location.hash.replace(/^#\/?/, "")) return;
  /** @type {About | null} */
  const about = await get("about").catch(() => null);
  if (about?.latest && about.latest !== shownLatest) await show("load");
}

history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ top: scrollY }, ""), { capture: true });
addEventListener("hashchange", () => show("navigation"));
document.addEventListener("visibilitychange", catchUp);
listenToKeys();
main.replaceChildren(h("p.empty", { role: "status" }, t("loading")));
show("load");
