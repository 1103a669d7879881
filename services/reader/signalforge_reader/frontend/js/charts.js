// Two small charts in SVG.

import { h } from "./dom.js";
import { day, number } from "./language.js";

const HEIGHT = 96;
const TOP = 16;
const BOTTOM = 78;
const STEP = 52;
const MOST_LABELS = 8;
const MOST_DAYS = 90;
const DAY_MILLISECONDS = 24 * 3600 * 1000;

/** @typedef {{ label: string, value: number, text: string, quiet?: boolean }} Point */

/**
 * A bar for each of the latest days from the first date to the last, so that a gap shows as one.
 * @param {Map<string, number>} counts by date
 * @param {string} caption
 * @param {(date: string) => boolean} isQuiet
 * @returns {Child}
 */
export function dailyBars(counts, caption, isQuiet = () => false) {
  const times = [...counts.keys()].map(Date.parse);
  const last = Math.max(...times);
  const days = Math.min((last - Math.min(...times)) / DAY_MILLISECONDS + 1, MOST_DAYS);
  if (days < 2) return false;
  const points = Array.from({ length: days }, (_, at) => {
    const date = new Date(last - (days - 1 - at) * DAY_MILLISECONDS).toISOString().slice(0, 10);
    const value = counts.get(date) ?? 0;
    return { label: day(date, "short"), value, text: number(value), quiet: !value || isQuiet(date) };
  });
  return bars(points, caption);
}

/**
 * @param {Point[]} points
 * @param {string} caption
 */
function bars(points, caption) {
  const most = Math.max(...points.map((point) => point.value), 1);
  return chart(points, caption, (point, x, step) => {
    const height = Math.max(((BOTTOM - TOP) * point.value) / most, point.value ? 2 : 1);
    const box = { x: x - step * 0.3, y: BOTTOM - height, width: step * 0.6, height, rx: 2 };
    return { y: box.y, shape: svg("rect", { ...box, class: point.quiet ? "quiet" : "" }) };
  });
}

/**
 * @param {Point[]} points
 * @param {string} caption
 */
export function line(points, caption) {
  const values = points.map((point) => point.value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  /** @type {string[]} */
  const corners = [];
  const figure = chart(
    points,
    caption,
    (point, x) => {
      const y = BOTTOM - 4 - ((BOTTOM - TOP - 8) * (point.value - least)) / (most - least || 1);
      corners.push(`${x},${y}`);
      return { y, shape: svg("circle", { cx: x, cy: y, r: 3 }) };
    },
    STEP * 1.8,
  );
  figure.firstElementChild?.prepend(svg("polyline", { points: corners.join(" ") }));
  return figure;
}

/**
 * @param {Point[]} points
 * @param {string} caption
 * @param {(point: Point, x: number, step: number) => { y: number, shape: SVGElement }} draw
 */
function chart(points, caption, draw, room = STEP) {
  const every = Math.ceil(points.length / MOST_LABELS);
  const step = room / every;
  const width = step * (points.length - 1) + room;
  const described = points.map((point) => `${point.label}: ${point.text}`).join("; ");
  const image = svg("svg", {
    class: "chart",
    width,
    height: HEIGHT,
    viewBox: `0 0 ${width} ${HEIGHT}`,
    role: "img",
    "aria-label": described,
  });
  points.forEach((point, at) => {
    const x = room / 2 + at * step;
    const { y, shape } = draw(point, x, step);
    image.append(shape);
    if ((points.length - 1 - at) % every) return;
    image.append(svg("text", { x, y: y - 5 }, point.text), svg("text", { x, y: HEIGHT - 3 }, point.label));
  });
  return h("figure", {}, image, h("figcaption", {}, caption));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(text);
  return element;
}
