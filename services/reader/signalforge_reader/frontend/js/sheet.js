// A pop-over. It has an entry in the tab's history, so that Back closes it and stays on the page.

import { h } from "./dom.js";
import { t } from "./language.js";

let goingBack = false;

/**
 * @param {string} title
 * @param {Child} content
 */
export function openSheet(title, content) {
  const header = h("header", {}, h("h2", {}, title), h("button.button", { onclick: closeSheet }, t("close")));
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-label": title }, h("div.sheet", {}, header, content))
  );
  dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
  dialog.addEventListener("cancel", (event) => {
    event.preventDefault();
    closeSheet();
  });
  if (!history.state?.sheet) history.pushState({ ...history.state, sheet: true }, "");
  removeSheet();
  document.body.append(dialog);
  dialog.showModal();
}

/** Every way of closing goes through the history, so that no entry is left behind. */
export function closeSheet() {
  if (goingBack || !history.state?.sheet) return;
  goingBack = true;
  history.back();
}

export function listenToHistory() {
  addEventListener("popstate", () => {
    goingBack = false;
    removeSheet();
    closeSheet(); // Forward has led to the entry of a sheet that is gone
  });
  closeSheet(); // so has a reload
}

function removeSheet() {
  const dialog = document.querySelector("dialog");
  dialog?.close(); // this gives the keyboard back to what opened it
  dialog?.remove();
}
