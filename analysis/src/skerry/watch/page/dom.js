// Panels are functions from the state to a tree of plain objects, which `render` brings the
// document into line with. Nodes are kept where they can be, and with them focus and typed text.
// Nothing here parses HTML, so a user's names stay text.

/**
 * @typedef {Record<string, any>} Props attributes, and handlers such as `onclick`
 * @typedef {{tag: string, props: Props, children: (Tree | string)[]}} Tree
 * @typedef {Tree | string | number | false | null | undefined} Child
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, Tree>} */
const rendered = new WeakMap();

/**
 * An element such as "div.a.b", whose classes become "sk-a sk-b". An absent child keeps its place.
 * @param {string} name
 * @param {...(Props | Child | Child[])} content any props, and then the children
 * @returns {Tree}
 */
export function h(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const hasProps = content[0]?.constructor === Object && !("children" in Object(content[0]));
  const props = /** @type {Props} */ (hasProps ? content.shift() : {});
  const children = /** @type {Child[]} */ (content.flat());
  return {
    tag,
    props: classes.length ? { class: `sk-${classes.join(" sk-")}`, ...props } : props,
    children: children.map((child) => (child === 0 ? "0" : nodeOf(child || ""))),
  };
}

/** @param {Tree | string | number} child */
function nodeOf(child) {
  return typeof child === "object" ? child : String(child);
}

/**
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function render(parent, ...children) {
  patchChildren(parent, h("", ...children).children);
}

/**
 * A new element, for what is made once.
 * @param {Tree} tree
 */
export function build(tree) {
  const holder = document.createElement("div");
  render(holder, tree);
  return /** @type {HTMLElement} */ (holder.firstChild);
}

/**
 * @param {Element} parent
 * @param {(Tree | string)[]} children
 */
function patchChildren(parent, children) {
  let node = parent.firstChild;
  for (const child of children) {
    const kept = node && fits(node, child) ? node : create(parent, child);
    if (typeof child !== "string") {
      patch(/** @type {Element} */ (kept), child);
    } else if (kept.nodeValue !== child) {
      kept.nodeValue = child;
    }
    if (kept !== node) {
      parent.insertBefore(kept, node);
      node?.remove();
    }
    node = kept.nextSibling;
  }
  while (node) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

/**
 * @param {Node} node
 * @param {Tree | string} child
 */
function fits(node, child) {
  if (typeof child === "string") {
    return node.nodeType === Node.TEXT_NODE;
  }
  const old = rendered.get(node);
  return old?.tag === child.tag && old.props.key === child.props.key;
}

/**
 * @param {Element} parent
 * @param {Tree | string} child
 */
function create(parent, child) {
  if (typeof child === "string") {
    return document.createTextNode("");
  }
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {Element} element
 * @param {Tree} tree
 */
function patch(element, tree) {
  const old = rendered.get(element)?.props ?? {};
  rendered.set(element, tree);
  // Children come first, since a select's value must be one of its options.
  patchChildren(element, tree.children);
  for (const name of Object.keys({ ...old, ...tree.props })) {
    if (name !== "key" && old[name] !== tree.props[name]) {
      assign(element, name, tree.props[name]);
    }
  }
}

/**
 * @param {any} element
 * @param {string} name
 * @param {any} value
 */
function assign(element, name, value) {
  if (name.startsWith("on") || name === "value") {
    element[name] = value ?? "";
  } else if (name === "style") {
    // The server's content policy refuses this as an attribute.
    element.style.cssText = value ?? "";
  } else if (value === false || value === null || value === undefined) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}
