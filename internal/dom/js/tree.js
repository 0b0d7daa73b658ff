// The DOM as it is rendered, read in ways that a page cannot redirect.
//
// An isolated world has its own built-ins, but <input name=firstChild> still hides its form's
// property. So anything that may be a form is read through the prototype, with these.

/**
 * A prototype's getter as a function of the node.
 * @template {object} T
 * @template {keyof T & string} K
 * @param {T} prototype
 * @param {K} name
 * @returns {(node: T) => T[K]}
 */
function getter(prototype, name) {
  const get = /** @type {() => T[K]} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get);
  return node => get.call(node);
}

const tagOf = getter(Element.prototype, 'localName');
const firstChildOf = getter(Node.prototype, 'firstChild');
const nextSiblingOf = getter(Node.prototype, 'nextSibling');
const parentNodeOf = getter(Node.prototype, 'parentNode');
const textContentOf = getter(Node.prototype, 'textContent');
const isConnectedOf = getter(Node.prototype, 'isConnected');
const ownerDocumentOf = getter(Node.prototype, 'ownerDocument');
const openShadowOf = getter(Element.prototype, 'shadowRoot');
const assignedSlotOf = getter(Element.prototype, 'assignedSlot');

/** @type {(element: Element, name: string) => string | null} */
const attr = (element, name) => Element.prototype.getAttribute.call(element, name);

/** @type {(element: Element, selector: string) => boolean} */
const is = (element, selector) => Element.prototype.matches.call(element, selector);

/** @type {(element: Element) => DOMRect} */
const rectOf = element => Element.prototype.getBoundingClientRect.call(element);

/**
 * Computed styles are live, so one that is kept is never stale, and making one costs more than reading it.
 * @param {string} [pseudo]
 * @returns {(element: Element) => CSSStyleDeclaration}
 */
function liveStyles(pseudo) {
  const most = 60_000;
  let styles = new WeakMap(), count = 0;
  return element => {
    let style = styles.get(element);
    if (style === undefined) {
      if (++count > most) [styles, count] = [new WeakMap(), 0];
      styles.set(element, (style = getComputedStyle(element, pseudo)));
    }
    return style;
  };
}

const styleOf = liveStyles();

/** @type {(node: Node) => Document | ShadowRoot} */
const rootOf = node => /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(node));

/** @type {(node: Node) => boolean} */
const isAttached = node => isConnectedOf(node) && ownerDocumentOf(node) === document;

/**
 * The closed shadow roots that Go has handed over, by host.
 * @type {WeakMap<Element, ShadowRoot>}
 */
const closedRoots = new WeakMap();

/** Set while the last survey found no shadow root and none has been met since, which spares looking for them. */
let rootless = false;

/** @param {Element} element */
function shadowOf(element) {
  const root = openShadowOf(element) ?? closedRoots.get(element);
  if (root && rootless) {
    rootless = false;
    epoch++;
  }
  return root;
}

/**
 * A node's parent as rendered: its slot, its shadow host or its parent element.
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const parent = parentNodeOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  if (root.mode === 'open') return (node instanceof Element ? assignedSlotOf(node) : /** @type {Text} */ (node).assignedSlot) ?? parent;
  return [...root.querySelectorAll('slot')].find(slot => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * An element's children as rendered, through shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
function childrenOf(element) {
  const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length) return children;
  for (let child = firstChildOf(shadowOf(element) ?? element); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/**
 * The node's nearest rendered ancestor that passes a test, itself included.
 * @param {Element | null} element
 * @param {(element: Element) => unknown} test
 */
function closest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** The focused element, through shadow roots. */
function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}
