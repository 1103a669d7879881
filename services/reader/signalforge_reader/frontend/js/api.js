// The reader's API, on this origin or on the one that config.json names.

export const lineage = new URLSearchParams(location.search).get("lineage") ?? "";

const base = fetch("config.json")
  .then((reply) => reply.json())
  .then((config) => String(config.api_url ?? ""))
  .catch(() => "")
  .then((url) => new URL(url ? url.replace(/\/?$/, "/") : ".", location.href));

export class ApiError extends Error {}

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
  const body = await reply.json();
  if (!reply.ok) throw new ApiError(body.detail);
  return body;
}
