// On the Settings page: the sources.

import { h } from "../dom.js";
import { t } from "../language.js";
import { attempt, field, form, statusLine } from "./controls.js";
import { overview, Refusal, send } from "./service.js";

const LARGEST_FILE = 2_900_000;

/** @param {Overview} first */
export function watchlist(first) {
  const status = statusLine();
  const list = h("ol.rows.with-buttons");
  const summary = h("summary");

  /** @param {Record<string, unknown>} command */
  const change = async (command) => {
    const outcome = await send(command);
    draw(await overview());
    return outcome;
  };
  /** @param {Overview} now */
  const draw = ({ sources }) => {
    summary.textContent = t("sources_listed", { n: sources.length });
    const rows = sources.map(({ id, label, address, folder }) => {
      const onclick = () => attempt(status, () => change({ action: "remove_source", source_id: id }));
      const detail = h("p.why", {}, [folder, address].filter(Boolean).join(" · "));
      const button = h(
        "button.button",
        { onclick, "aria-label": t("remove_named", { name: label }) },
        t("remove"),
      );
      return h("li", {}, h("div", {}, label, detail), button);
    });
    list.replaceChildren(...rows);
  };
  draw(first);

  const url = field(t("source_address"), { required: "", inputmode: "url", autocapitalize: "off" });
  const folder = field(t("source_folder"));
  const add = async () => {
    const given = { url: url.input.value, folder: folder.input.value.trim() || null };
    const outcome = await change({ action: "add_source", ...given });
    url.input.value = "";
    return outcome;
  };
  const file = field(t("source_file"), { type: "file", required: "" });
  const importFile = async () => change({ action: "import_sources", opml: await base64(file.input) });
  return [
    h("h2", {}, t("sources")),
    form([url.element, folder.element], t("add"), status, add),
    form(file.element, t("import"), status, importFile),
    status,
    h("details.publishers", { open: first.sources.length < 10 && "" }, summary, list),
  ];
}

/** @param {HTMLInputElement} input */
async function base64({ files }) {
  const file = files?.[0];
  if (!file || file.size > LARGEST_FILE) throw new Refusal(t("file_too_large"));
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
