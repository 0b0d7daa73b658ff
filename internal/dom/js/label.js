// Which elements label which.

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
