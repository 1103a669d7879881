// Building elements. Text only ever becomes a text node, so a source's markup stays inert.

/**
 * @param {string} spec a tag and its classes, as `p.note`
 * @param {Record<string, string | EventListener | false | undefined>} attributes
 * @param {Child[]} children
 */
export function h(spec, attributes = {}, ...children) {
  const [tag = "div", ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "string") element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
export function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child === false || child === null || child === undefined ? [] : [String(child)];
}

/**
 * Whether an element shows just this already, so that drawing it again would only disturb the reader.
 * @param {Element} element
 * @param {Child} content
 */
export function isDrawn(element, content) {
  const wanted = nodes(content).map((node) => (typeof node === "string" ? new Text(node) : node));
  const drawn = element.childNodes;
  return drawn.length === wanted.length && wanted.every((node, at) => node.isEqualNode(drawn[at] ?? null));
}

/**
 * A link to a source. Anything but a web address is shown without one.
 * @param {string} url
 * @param {string} text
 */
export function outside(url, text) {
  return /^https?:\/\//i.test(url)
    ? h("a", { href: url, rel: "noopener noreferrer", target: "_blank" }, text)
    : h("span", {}, text);
}

/**
 * A link to one of our pages.
 * @param {string} path
 * @param {Child[]} children
 */
export function link(path, ...children) {
  return h("a", { href: `#/${path}` }, children);
}
