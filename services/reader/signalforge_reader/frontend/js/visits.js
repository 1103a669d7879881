// What has come since the reader's last visit. Only this browser knows of it.

import { lineage } from "./api.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { recall, remember } from "./memory.js";

/** After so long without opening a page, the next one begins a new visit. */
const PAUSE_MILLISECONDS = 30 * 60 * 1000;
const KEY = `visits:${lineage || "default"}`;

/** @typedef {{ date: string, edition: number, time: number }} Moment the latest brief at some time */

/** @type {Moment | undefined} */
let previous;

/** @param {About} about */
export function noteVisit({ latest, latest_edition }) {
  /** @type {Moment} */
  const now = { date: latest ?? "", edition: latest_edition ?? 0, time: Date.now() };
  /** @type {{ previous: Moment, last: Moment }} */
  const known = recall("localStorage", KEY) ?? { previous: now, last: now };
  previous = now.time - known.last.time > PAUSE_MILLISECONDS ? known.last : known.previous;
  remember("localStorage", KEY, { previous, last: now });
}

/**
 * A mark, if this edition came after the last visit.
 * @param {{ date: string, edition: number | null }} brief
 */
export function unseen({ date, edition }) {
  if (!previous?.date) return false;
  return (date === previous.date ? (edition ?? 0) > previous.edition : date > previous.date) && mark();
}

/**
 * A mark, if this time is after the last visit.
 * @param {string} iso
 */
export function unseenSince(iso) {
  return !!previous && Date.parse(iso) > previous.time && mark();
}

function mark() {
  return h("span.unseen", {}, t("unseen"));
}
