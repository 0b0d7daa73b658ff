// Selecting elements in a document and all of its shadow roots.

/** @type {(root: Document | ShadowRoot | Element, selector: string) => NodeListOf<Element>} */
const selectIn = (root, selector) =>
  (root instanceof Document ? Document : root instanceof Element ? Element : DocumentFragment).prototype.querySelectorAll.call(root, selector);

/** The document and every known shadow root in it, and the elements of those roots. */
const trees = perEpoch(() => {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  const shadowed = [];
  for (const root of rootless ? [] : roots) {
    const elements = selectIn(root, '*');
    for (let i = 0, count = elements.length; i < count; i++) {
      const element = elements[i], shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
      if (root !== document) shadowed.push(element);
    }
  }
  return { roots, shadowed };
});

const treeRoots = () => trees().roots;

/**
 * What any of the selectors matches, which may be listed twice. In a document Chrome finds each many
 * times faster than a list of them, while thousands of small roots are best not asked one by one.
 * @param {string[]} selectors
 */
function selectEverywhere(...selectors) {
  const any = selectors.join();
  return [...selectors.flatMap(selector => [...selectIn(document, selector)]), ...trees().shadowed.filter(element => is(element, any))];
}
