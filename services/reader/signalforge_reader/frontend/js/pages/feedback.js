// Where a feedback link from mail or chat leads. Opening it changes nothing, since scanners open links.

import { get } from "../api.js";
import { h, link } from "../dom.js";
import { t } from "../language.js";
import { attempt, statusLine } from "../owner/controls.js";
import { call, Refusal } from "../owner/service.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export default async function feedbackPage({ parts: [verdict, story = "", signature] }) {
  const action = verdict === "useful" ? "useful" : "not_useful";
  const path = `${story.startsWith("i") ? "items" : "stories"}/${encodeURIComponent(story)}`;
  /** @type {{ title: string } | null} */
  const subject = await get(path).catch(() => null); // a public reader may not show it
  const status = statusLine();
  const confirm = async () => {
    await call("feedback", { action, story, signature }).catch((error) => {
      throw [401, 422].includes(error.status) ? new Refusal(t("link_expired")) : error;
    });
    button.remove();
    return t(`done_${action}`);
  };
  const button = h(
    "button.button.large",
    { onclick: () => attempt(status, confirm) },
    t(`confirm_${action}`),
  );
  const content = [
    h("h1.long", {}, subject?.title ?? t("feedback")),
    button,
    status,
    h("p.pager", {}, link("", t("today"))),
  ];
  return { title: t("feedback"), content };
}
