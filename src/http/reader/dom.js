// Pages are built from nodes and never from markup, so text from the news stays text.

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, any>} attributes `onclick` and the like are listeners, and `style` an object
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name !== 'style') element.setAttribute(name, value === true ? '' : value);
    else if (element instanceof HTMLElement) for (const key in value) element.style.setProperty(key, value[key]);
  }
  return fill(element, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, any> | string} [attributes] or just its class
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), typeof attributes === 'string' ? { class: attributes } : attributes, children);
}

/** @param {string} tag @param {Record<string, any>} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {Child} child @returns {(Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [];
  return [typeof child === 'number' ? String(child) : child];
}

/** @template {Element} T @param {T} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
  return element;
}

/** Repeats `work` until the element has left the page. @param {Element} element @param {number} milliseconds @param {() => Promise<unknown>} work */
export function whileShown(element, milliseconds, work) {
  const again = async () => {
    if (!element.isConnected) return;
    if (!document.hidden) await work().catch(() => {});
    setTimeout(again, milliseconds);
  };
  setTimeout(again, milliseconds);
}

/**
 * A part of a page that follows what `load` gives. It is drawn again only when that changes, and not under the keyboard.
 * @template T @param {number} milliseconds @param {() => Promise<T>} load @param {(value: T) => Child} draw
 */
export async function live(milliseconds, load, draw) {
  const holder = h('div');
  let shown = '';
  const refresh = async () => {
    const value = await load();
    if (shown === JSON.stringify(value) || holder.querySelector(':focus-visible')) return;
    shown = JSON.stringify(value);
    fill(holder, draw(value));
  };
  await refresh();
  whileShown(holder, milliseconds, refresh);
  return holder;
}

/** @param {Fields} fields @returns {string} "?a=b", without the empty ones; a list repeats its key */
export function queryString(fields) {
  const pairs = Object.entries(fields).filter(([, value]) => value || value === 0);
  return pairs.length ? `?${new URLSearchParams(pairs.flatMap(([key, values]) => [values].flat().map((value) => [key, String(value)])))}` : '';
}

/** A page of the reader. @param {string} path @param {Fields} [query] */
export const link = (path, query = {}) => `#/${path}${queryString(query)}`;

/** @param {string} key @param {string} value @returns {string} a query's term, such as place:"New York" */
export function term(key, value) {
  return /^[\p{L}\p{N}./-]+$/u.test(value) ? `${key}:${value}` : `${key}:"${value.replace(/["“”「」]/g, ' ')}"`;
}
