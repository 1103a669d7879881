// The frontend's own words, and dates and numbers in its language.

import english from "./locales/en.js";

/** @type {Record<string, string>} */
let phrases = english;
let locale = "en";

/** @param {string} language */
export async function speak(language) {
  const chinese = language === "zh-Hant";
  phrases = chinese ? (await import("./locales/zh-Hant.js")).default : english;
  locale = chinese ? "zh-Hant-TW" : navigator.language.startsWith("en-U") ? "en-US" : "en-GB";
  document.documentElement.lang = language;
}

/**
 * A phrase with `n` uses its `_one` form, if it has one, when that is 1.
 * @param {string} key
 * @param {Record<string, string | number>} fields
 */
export function t(key, fields = {}) {
  const phrase = (fields.n === 1 && phrases[`${key}_one`]) || phrases[key] || key;
  return phrase.replace(/\{(\w+)\}/g, (_, name) => fields[name]?.toLocaleString(locale) ?? "");
}

/**
 * Words in quotation marks, as a list.
 * @param {string[]} words
 */
export function listed(words) {
  return new Intl.ListFormat(locale).format(words.map((word) => t("quoted", { word })));
}

/**
 * The phrase, or the words of its key if there is none, as for a reason that a new source gives.
 * @param {string} group
 * @param {string} key
 */
export function phraseOr(group, key) {
  return phrases[`${group}_${key}`] ?? key.replaceAll("_", " ");
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString(locale, { maximumFractionDigits: 10 });
}

/** @type {Record<"full" | "medium" | "short", Intl.DateTimeFormatOptions>} */
const FORMS = {
  full: { weekday: "long", day: "numeric", month: "long", year: "numeric" },
  medium: { day: "numeric", month: "short", year: "numeric" },
  short: { day: "numeric", month: "short" },
};

/**
 * A calendar date, which is the same in every time zone.
 * @param {string} iso
 * @param {keyof typeof FORMS} form
 */
export function day(iso, form = "medium") {
  return new Date(iso.slice(0, 10)).toLocaleDateString(locale, { ...FORMS[form], timeZone: "UTC" });
}

/** @param {string} iso */
export function moment(iso) {
  if (iso.endsWith("T00:00:00Z")) return day(iso);
  return new Date(iso).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
