// The reader's API, on this origin or on the one that config.json names.

export const lineage = new URLSearchParams(location.search).get("lineage") ?? "";

/** @type {Promise<{ api_url?: string, owner_url?: string, language?: string }>} */
export const config = fetch("config.json")
  .then((reply) => reply.json())
  .catch(() => ({}));

const base = config.then(({ api_url: url }) => new URL(url ? url.replace(/\/?$/, "/") : ".", location.href));

/** The API's own refusal. Its message is for programmers: a page words the status for itself. */
export class ApiError extends Error {
  /**
   * @param {string} detail
   * @param {number} status
   */
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | number | null>} parameters
 */
export async function address(path, parameters = {}) {
  const url = new URL(path, await base);
  for (const [name, value] of Object.entries({ ...parameters, lineage })) {
    if (value) url.searchParams.set(name, String(value));
  }
  return url;
}

/**
 * @template T
 * @param {string} path
 * @param {Record<string, string | number | null>} parameters
 * @returns {Promise<T>}
 */
export async function get(path, parameters = {}) {
  const reply = await fetch(await address(`api/v1/${path}`, parameters));
  if (reply.ok) return reply.json();
  const { detail } = await reply.json().catch(() => ({ detail: reply.statusText }));
  throw new ApiError(detail, reply.status);
}
