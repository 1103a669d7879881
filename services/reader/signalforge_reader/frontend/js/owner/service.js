// The owner service, which is the only way for a page to change anything.

import { config, lineage } from "../api.js";
import { t } from "../language.js";
import { recall, remember } from "../memory.js";

const TOKEN = "owner-token";
const LOOK_MILLISECONDS = 250;
const LOOKS = 240;
/** The service's own words for these are for programmers, and in English. */
const REFUSALS = new Map([
  [401, "token_wrong"],
  [413, "file_too_large"],
  [422, "bad_field"],
  [503, "no_database"],
]);

/** Kept here too, for a browser that blocks storage. */
let token = /** @type {string | null} */ (recall("localStorage", TOKEN));
/** @type {Promise<Overview> | null} */
let known = null;

/** Why something was not done, in words that are meant for the owner. */
export class Refusal extends Error {
  /**
   * @param {string} detail
   * @param {number} status
   */
  constructor(detail, status = 0) {
    super(detail);
    this.status = status;
  }
}

export function hasToken() {
  return !!token;
}

/** @param {string | null} given */
export function keepToken(given) {
  token = given;
  known = null;
  remember("localStorage", TOKEN, given);
}

/** All that the owner can change, as it stands. Each card of a page asks, so it is fetched once. */
export function overview({ afresh = false } = {}) {
  if (afresh || !known) {
    known = call("overview");
    known.catch(() => {
      known = null; // the service may be back for the next to ask
    });
  }
  return known;
}

/**
 * Has a command recorded, and waits until it is applied.
 * @param {Record<string, unknown>} command
 * @returns {Promise<string>} what it did
 */
export async function send(command) {
  const { id } = await call("commands", command);
  for (let look = 0; look < LOOKS; look++) {
    await new Promise((done) => setTimeout(done, LOOK_MILLISECONDS));
    const { state, outcome } = await call(`commands/${id}`);
    if (state === "waiting") continue;
    known = null;
    if (state === "refused") throw new Refusal(outcome);
    return outcome;
  }
  throw new Refusal(t("owner_slow"));
}

/**
 * @param {string} path
 * @param {Record<string, unknown>} [body]
 */
export async function call(path, body) {
  const { owner_url: base } = await config;
  if (!base) throw new Refusal(t("owner_absent"));
  const url = new URL(`${base}/api/v1/${path}`);
  if (lineage) url.searchParams.set("lineage", lineage);
  const headers = { authorization: `Bearer ${encodeURIComponent(token ?? "")}` };
  const request = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
  const reply = await fetch(url, request).catch(() => {
    throw new Refusal(t("owner_unreachable"));
  });
  if (!reply.ok) throw new Refusal(t(REFUSALS.get(reply.status) ?? "owner_fault"), reply.status);
  return reply.json();
}
