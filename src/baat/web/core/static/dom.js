// Helpers that build HTML elements. Strings become text nodes, so a user's text is never read as HTML.

/**
 * Set the attributes of `node`, and return it. The value `true` sets an empty attribute, and `false` or `null`
 * removes it. Names such as `onclick` add event listeners.
 */
export function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === false || value == null) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return node;
}

/** Create an element. Children that are `false`, `null` or empty strings are left out. */
export function element(name, attributes = {}, ...children) {
  const node = assign(document.createElement(name), attributes);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** Replace the `%(name)s` placeholders of a translated message. */
export const fill = (message, values) => interpolate(message, values, true);

/** Wrap `text` in Unicode isolate marks, so that right-to-left text does not reorder the message around it. */
export const isolated = (text) => `\u2068${text}\u2069`;
