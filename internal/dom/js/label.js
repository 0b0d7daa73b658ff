// Which elements label which, and what is remembered for the length of one call.

/**
 * Wraps a computation so that it runs once in each call from Go, and again after the call has
 * waited, since the page runs meanwhile.
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
function perEpoch(compute) {
  let at = -1;
  /** @type {T} */
  let value;
  return () => {
    if (at !== epoch) {
      value = compute();
      at = epoch;
      queueMicrotask(() => (at = -1));
    }
    return value;
  };
}

/** @type {(root: Document | ShadowRoot | Element, selector: string) => NodeListOf<Element>} */
const selectIn = (root, selector) =>
  (root instanceof Document ? Document : root instanceof Element ? Element : DocumentFragment).prototype.querySelectorAll.call(root, selector);

/** The document and every known shadow root in it. */
const treeRoots = perEpoch(() => {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of rootless ? [] : roots) {
    const elements = selectIn(root, '*');
    for (let i = 0, count = elements.length; i < count; i++) {
      const shadow = shadowOf(elements[i]);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
});

/** @type {(selector: string) => Element[]} */
const selectEverywhere = selector => treeRoots().flatMap(root => [...selectIn(root, selector)]);

const labelIndexes = perEpoch(() => /** @type {WeakMap<Node, Map<Element, Element[]>>} */ (new WeakMap()));

/**
 * A control's label elements. `control.labels` searches the whole tree for each control.
 * @param {Element} control
 * @returns {Element[]}
 */
function labelsOf(control) {
  const root = rootOf(control);
  let index = labelIndexes().get(root);
  if (!index) {
    labelIndexes().set(root, (index = new Map()));
    for (const label of selectIn(root, 'label')) {
      const target = label instanceof HTMLLabelElement && label.control;
      if (target && !index.get(target)?.push(label)) index.set(target, [label]);
    }
  }
  return index.get(control) ?? [];
}

const labelledByElementsOf = getter(Element.prototype, 'ariaLabelledByElements');

/**
 * The elements that aria-labelledby names, or that a script set in its place.
 * @param {Element} element
 * @returns {readonly Element[]}
 */
const labelledByOf = element => (attr(element, 'aria-labelledby') === null ? [] : (labelledByElementsOf(element) ?? []));
