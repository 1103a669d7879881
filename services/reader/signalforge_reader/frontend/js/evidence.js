// Sentences and numbers that open their evidence.

import { get } from "./api.js";
import { h, outside } from "./dom.js";
import { moment, number, t } from "./language.js";
import { openSheet } from "./sheet.js";

const STOPPED = /[.!?。！？…]["'”’」』)）]*$/;

/**
 * @param {Claim} claim
 * @param {{ stop?: boolean }} options a title needs a full stop to stand beside other sentences
 */
export function sentence(claim, { stop = true } = {}) {
  const parts = withFacts(claim, (words) => words);
  if (stop && !STOPPED.test(claim.text)) parts.push(/\p{Script=Han}/u.test(claim.text) ? "。" : ".");
  const [words, space] = cited(claim, parts);
  return [words, (claim.also ?? []).map(mark), space];
}

/**
 * A claim's text, in which each number opens its fact.
 * @param {Claim} claim
 * @param {(words: string) => Child} wrap is given each run of words between the numbers
 * @param {number} from how many code points to leave out at the start
 * @returns {Child[]}
 */
export function withFacts(claim, wrap, from = 0) {
  const letters = Array.from(claim.text); // a fact's place counts code points
  /** @type {Child[]} */
  const parts = [];
  let at = from;
  for (const { start, end, fact } of claim.facts) {
    const text = letters.slice(start, end).join("");
    parts.push(
      at < start && wrap(letters.slice(at, start).join("")),
      fact ? figure(text, fact, citationOf(fact, claim)) : h("span.gap", {}, t("gap")),
    );
    at = end;
  }
  return [...parts, at < letters.length && wrap(letters.slice(at).join(""))];
}

/**
 * @param {Fact} fact
 * @param {Claim} claim
 */
function citationOf(fact, claim) {
  const holding = [claim, ...(claim.also ?? [])].find(
    ({ item_id, quote }) => item_id === fact.item_id && quote.includes(fact.text),
  );
  return holding ?? claim;
}

/**
 * @param {Citation} citation
 * @param {Child} words
 */
function cited(citation, words) {
  const open = () => getSelection()?.isCollapsed !== false && openQuote(citation);
  return [h("span.claim", { onclick: open }, words, mark(citation)), " "];
}

/** @param {Citation} citation */
export function mark(citation) {
  const attributes = { "aria-label": t("show_evidence"), onclick: alone(() => openQuote(citation)) };
  // The word joiner keeps the mark on the line of the last word.
  return h("span.joined", {}, "\u2060", h("button.cite", attributes, "†"));
}

/**
 * @param {() => void} action
 * @returns {EventListener}
 */
function alone(action) {
  return (event) => {
    event.stopPropagation();
    action();
  };
}

/**
 * @param {string} text
 * @param {Fact} fact
 * @param {Citation} citation
 */
function figure(text, fact, citation) {
  const rows = {
    value: number(Number(fact.value)),
    unit: fact.unit || "–",
    time: moment(fact.time),
    source: fact.source,
  };
  const open = () =>
    openSheet(t("fact"), [
      h("p.figure", {}, text),
      h(
        "dl",
        {},
        Object.entries(rows).map(([name, value]) => [h("dt", {}, t(name)), h("dd", {}, value)]),
      ),
      h("p.passage", {}, highlighted(citation.quote, fact.text)),
      sourceLink(citation),
    ]);
  return h("button.fact", { onclick: alone(open) }, text);
}

/** @param {Citation} citation */
async function openQuote(citation) {
  const passage = h("div.passage", { tabindex: "0" }, h("mark", {}, citation.quote));
  openSheet(t("evidence"), [passage, sourceLink(citation)]);
  /** @type {Item | null} */
  const item = await get(`items/${citation.item_id}`, { version: citation.version }).catch(() => null);
  if (!item) return; // the quote stands alone
  const wording = [item.title, item.text, item.body].join("\n");
  passage.replaceChildren(...highlighted(wording.trim(), citation.quote));
  passage.scrollTop = (passage.querySelector("mark")?.offsetTop ?? 0) - 80;
}

/**
 * @param {string} text
 * @param {string} part
 */
function highlighted(text, part) {
  const at = text.indexOf(part);
  return at < 0 ? [text] : [text.slice(0, at), h("mark", {}, part), text.slice(at + part.length)];
}

/** @param {Citation} citation */
function sourceLink(citation) {
  return h("p.meta", {}, outside(citation.url, t("open_source", { name: citation.publisher })));
}
