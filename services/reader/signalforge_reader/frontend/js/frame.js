// What surrounds every page: the masthead, the foot, and the keyboard.

import { address, lineage } from "./api.js";
import { h, link } from "./dom.js";
import { t } from "./language.js";
import { hasToken } from "./owner/service.js";

let drawn = "";

/**
 * Draws nothing if nothing has changed, since that would take the keyboard's place.
 * @param {string} current
 * @param {boolean} operator
 */
export function drawFrame(current, operator) {
  const wanted = JSON.stringify([current, operator, hasToken(), document.documentElement.lang]);
  if (wanted === drawn) return;
  drawn = wanted;
  const pages = ["", "history", "trends", "search", ...(operator ? ["operations"] : [])];
  const tabs = pages.map((name) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, t(name || "today")),
  );
  const settings = h(
    "a.settings",
    { href: "#/settings", "aria-current": current === "settings" && "page" },
    t("settings"),
  );
  const brand = link("", "SignalForge");
  brand.className = "brand";
  document
    .querySelector(".masthead")
    ?.replaceChildren(
      h("button.skip", { onclick: () => document.querySelector("main")?.focus() }, t("skip")),
      brand,
      h("nav", { "aria-label": t("pages") }, tabs),
      operator || hasToken() ? settings : "",
    );
  const feed = h("a", { href: "feed.xml" }, t("feed"));
  address("feed.xml").then((url) => {
    feed.setAttribute("href", url.href);
    document.querySelector("link[rel=alternate]")?.setAttribute("href", url.href);
  });
  document
    .querySelector(".colophon")
    ?.replaceChildren(
      feed,
      h("button", { onclick: switchTheme }, t("theme")),
      h("span", {}, t("keys")),
      lineage,
    );
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    const busy = event.target instanceof HTMLInputElement || document.querySelector("dialog[open]");
    if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "/") {
      event.preventDefault();
      location.hash = "#/search";
      /** @type {HTMLElement | null} */ (document.querySelector("[data-first]"))?.focus();
    } else if (event.key === "j" || event.key === "k") {
      step(event.key === "j" ? 1 : -1);
    }
  });
}

/** @param {number} direction */
function step(direction) {
  const stops = [...document.querySelectorAll(".story, main > .rows > li, main > .timeline > li")];
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  const next = stops[Math.max(at + direction, 0)];
  /** @type {HTMLElement | null | undefined} */ (next?.querySelector("a, button"))?.focus({
    preventScroll: true,
  });
  next?.scrollIntoView();
}
