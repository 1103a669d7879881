// The pieces that the owner's buttons and forms are made of.

import { h } from "../dom.js";
import { t } from "../language.js";
import { hasToken, overview, Refusal, send } from "./service.js";

/** Where the outcome of an action is said. */
export function statusLine() {
  return h("p.outcome", { role: "status" });
}

/**
 * Says how an action goes. While one is under way, another on the same line is ignored.
 * @param {HTMLElement} status
 * @param {() => Promise<string>} action
 */
export async function attempt(status, action) {
  if (status.dataset.state === "working") return;
  status.dataset.state = "working";
  status.textContent = t("working");
  try {
    status.textContent = await action();
    status.dataset.state = "done";
  } catch (error) {
    status.textContent = error instanceof Refusal ? error.message : t("unreachable");
    status.dataset.state = "refused";
  }
}

/**
 * A button for each thing that can be said of a story or a read. A second tap takes it back.
 * @param {string} id a story's or an item's
 * @param {("useful" | "not_useful" | "missed" | "follow" | "mute")[]} actions
 */
export function verdicts(id, actions) {
  if (!hasToken()) return null;
  const status = statusLine();
  const buttons = actions.map((action) => {
    // A tap does what the button shows, even if the page could not learn in time what stands.
    const toggle = async () => {
      const wasPressed = button.ariaPressed === "true";
      const said = await standing(id, action);
      if (wasPressed && said) await send({ action: "undo", number: said.number });
      if (!wasPressed && !said) await send({ action, story: id });
      await press();
      return t(wasPressed ? "undone" : `done_${action}`);
    };
    /** @type {HTMLElement} */
    const button = h(
      "button.chip",
      { "aria-pressed": "false", onclick: () => attempt(status, toggle) },
      t(`act_${action}`),
    );
    return button;
  });
  const press = async () => {
    for (const [at, action] of actions.entries()) {
      buttons[at]?.setAttribute("aria-pressed", String(!!(await standing(id, action))));
    }
  };
  press().catch(() => {}); // a tap will name the cause
  return h("div.verdicts", {}, buttons, status);
}

/**
 * The correction of this kind, unless a later one contradicts it.
 * @param {string} id
 * @param {string} action
 */
async function standing(id, action) {
  const rivals = ["follow", "mute"].includes(action)
    ? ["follow", "mute"]
    : ["useful", "not_useful", "missed"];
  const latest = (await overview()).corrections.find(
    (each) => (each.story_id ? each.aliases.includes(id) : each.item_id === id) && rivals.includes(each.kind),
  );
  return latest?.kind === action ? latest : null;
}

/**
 * @param {string} label
 * @param {Record<string, string | false>} attributes
 */
export function field(label, attributes = {}) {
  const input = /** @type {HTMLInputElement} */ (h("input", attributes));
  const isBox = attributes.type === "checkbox";
  return { input, element: h(isBox ? "label.box" : "label", {}, isBox ? [input, label] : [label, input]) };
}

/**
 * @param {Child} fields
 * @param {string} action the words on its button
 * @param {HTMLElement} status
 * @param {() => Promise<string>} submit
 */
export function form(fields, action, status, submit) {
  /** @type {EventListener} */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(status, submit);
  };
  return h("form.fields", { onsubmit }, fields, h("button.button", {}, action));
}

/**
 * @param {Standing[]} corrections
 * @param {HTMLElement} status
 * @param {() => Promise<void>} redraw
 */
export function undoRows(corrections, status, redraw) {
  return corrections.map(({ number, what }) => {
    const undo = async () => {
      const outcome = await send({ action: "undo", number });
      await redraw();
      return outcome;
    };
    const button = h("button.button", { onclick: () => attempt(status, undo) }, t("undo"));
    return h("li", {}, h("span", {}, what), button);
  });
}
