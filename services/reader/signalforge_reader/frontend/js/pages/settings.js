// What the owner can change. `#/owner/TOKEN`, the address that `up` prints, leads here too.

import { lineage } from "../api.js";
import { h, link } from "../dom.js";
import { t } from "../language.js";
import { attempt, field, form, statusLine, undoRows } from "../owner/controls.js";
import { interests } from "../owner/interests.js";
import { hasToken, keepToken, overview, Refusal, send } from "../owner/service.js";
import { watchlist } from "../owner/watchlist.js";

const CORRECTIONS_LISTED = 100;

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function settingsPage({ parts: [token] }) {
  if (token) {
    keepToken(token);
    location.replace("#/settings"); // so that the token stays out of the tab's history
  }
  return { title: t("settings"), content: [h("h1", {}, t("settings")), await body()] };
}

async function body() {
  if (!hasToken()) return signIn("token_hint");
  try {
    const now = await overview({ afresh: true });
    return [watchlist(now), interests(now), following(now), actions()];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.status === 401 ? signIn("token_wrong") : h("p.notice", { role: "alert" }, error.message);
  }
}

/** @param {string} phrase */
function signIn(phrase) {
  const token = field(t("token"), { type: "password", required: "", autocomplete: "off" });
  const use = async () => {
    keepToken(token.input.value.trim().split("/").at(-1) ?? null); // the whole address will do too
    dispatchEvent(new HashChangeEvent("hashchange"));
    return "";
  };
  return [h("p.empty", {}, t(phrase)), form(token.element, t("token_use"), statusLine(), use)];
}

/** @param {Overview} first */
function following(first) {
  const status = statusLine();
  const [topics, others] = [h("ol.rows.with-buttons"), h("ol.rows.with-buttons")];
  const redraw = async () => draw(await overview());
  /** @param {Overview} now */
  const draw = ({ corrections }) => {
    const followed = corrections.filter(({ kind }) => kind === "follow_topic");
    const rest = corrections.filter(({ kind }) => kind !== "follow_topic").slice(0, CORRECTIONS_LISTED);
    topics.replaceChildren(...undoRows(followed, status, redraw));
    others.replaceChildren(...undoRows(rest, status, redraw));
  };
  draw(first);
  const topic = field(t("follow_topic"), { required: "", maxlength: "200" });
  const alert = field(t("follow_alert"), { type: "checkbox" });
  const follow = async () => {
    await send({ action: "follow_topic", topic: topic.input.value, alert: alert.input.checked });
    topic.input.value = "";
    await redraw();
    return t("done_follow");
  };
  return [
    h("h2", {}, t("following")),
    form([topic.element, alert.element], t("act_follow"), status, follow),
    status,
    topics,
    h("details.publishers", {}, h("summary", {}, t("corrections")), others),
  ];
}

function actions() {
  const status = statusLine();
  const briefNow = async () => {
    await send({ action: "brief_now" });
    return t("brief_coming");
  };
  const forget = () => {
    keepToken(null);
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  return [
    h("h2", {}, t("next_brief")),
    h(
      "p.pager",
      {},
      !lineage && h("button.button", { onclick: () => attempt(status, briefNow) }, t("brief_now")),
      link("", t("today")),
    ),
    status,
    h("p.pager", {}, h("button.button", { onclick: forget }, t("token_forget"))),
  ];
}
