// Building elements. Strings always become text nodes, so no name from a run can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} [properties]
 * @param {...Child} children
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return /** @type {HTMLElementTagNameMap[K]} */ (element);
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @param {string} className @param {...Child} children */
export const box = (className, ...children) => el("div", { className }, ...children);

/** @param {string} text @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} [properties] */
export const button = (text, onclick, properties) => el("button", { type: "button", onclick, ...properties }, text);

/** @param {HTMLElement} element @param {Record<string, number>} variables CSS variables, without their dashes. */
export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));
