// On the Settings page: the interests.

import { h } from "../dom.js";
import { t } from "../language.js";
import { field, form, statusLine } from "./controls.js";
import { send } from "./service.js";

const BLANK = { topic: "", weight: 0.8, keywords: [] };

/** @param {Overview} first */
export function interests(first) {
  const status = statusLine();
  const list = h("div.interests");
  /** @type {(() => Interest)[]} */
  const readers = [];

  /** @param {Interest} interest */
  const append = (interest) => {
    const topic = field(t("interest_topic"), { value: interest.topic });
    const range = { type: "number", min: "-1", max: "1", step: "any", required: "" };
    const weight = field(t("interest_weight"), { ...range, value: String(interest.weight) });
    const listed = interest.keywords.join(", ");
    const keywords = field(t("interest_keywords"), { value: listed });
    list.append(h("div", {}, topic.element, weight.element, keywords.element));
    // A keyword from the file may hold a comma, so a list that was not touched is not split again.
    const typed = () => keywords.input.value.split(/[,，、]/).map((word) => word.trim());
    readers.push(() => ({
      topic: topic.input.value.trim(),
      weight: weight.input.valueAsNumber,
      keywords: keywords.input.value === listed ? interest.keywords : typed().filter(Boolean),
    }));
    return topic.input;
  };
  for (const interest of [...first.interests, BLANK]) append(interest);

  const save = async () => {
    const given = readers.map((read) => read()).filter(({ topic }) => topic);
    await send({ action: "set_interests", interests: given });
    return t("interests_saved");
  };
  const another = h(
    "button.button",
    { type: "button", onclick: () => append(BLANK).focus() },
    t("interest_more"),
  );
  return [
    h("h2", {}, t("interests")),
    h("p.note", {}, t("interests_hint")),
    form([list, another], t("save"), status, save),
    status,
  ];
}
