// Building elements. Strings become text nodes, so that nothing a user wrote is ever read as markup.

/** Set attributes: `true` is an empty one, `false` and `null` remove it, and `onclick` and its like are listeners. */
export function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === false || value == null) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return node;
}

/** An element with `children`, of which `false`, `null` and empty strings are left out. */
export function element(name, attributes = {}, ...children) {
  const node = assign(document.createElement(name), attributes);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

/** Fill a translated message's `%(name)s` places. */
export const fill = (message, values) => interpolate(message, values, true);

/** `text` kept apart from the direction of the message around it. */
export const isolated = (text) => `\u2068${text}\u2069`;
