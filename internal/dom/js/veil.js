// Leaving things out of a screenshot.
//
// Animations restyle an element without a DOM mutation, and wear off even if Go never returns.

/** @type {Map<Element, Animation[]>} */
const veils = new Map();

/**
 * @param {Element} element
 * @param {Keyframe} styles
 * @param {string} [pseudoElement]
 */
function veil(element, styles, pseudoElement) {
  const animation = Element.prototype.animate.call(element, [styles, styles], { duration: 60_000, pseudoElement });
  veils.set(element, [...(veils.get(element) ?? []), animation]);
  return animation;
}

/** Unlike visibility, opacity leaves the focus where it is. */
const unseenStyle = { opacity: 0 };

api.unveil = () => {
  for (const animation of [...veils.values()].flat()) animation.cancel();
  veils.clear();
};

/** The tags and attributes by which widespread extensions and extension toolkits name their elements. */
const extensionNames = /^(data-)?(grammarly|com-1password|lastpass|dashlane|bitwarden|protonpass|nordpass|deepl|lt-(div|toolbar|highlighter)|plasmo|wxt)\b/;

/** Hides what extensions have added. The DOM does not record who made an element, so this goes by their habits. */
api.veilExtensions = () => {
  const root = document.documentElement;
  const found = new Set(document.body ? childrenOf(root).filter(node => node instanceof Element).filter(child => !is(child, 'head, body, frameset')) : []);
  for (let element of selectEverywhere('[src^="chrome-extension:"], link[href^="chrome-extension:"]')) {
    const tree = rootOf(element);
    if (tree instanceof ShadowRoot) element = tree.host;
    found.add(element);
  }
  for (const child of document.body ? selectIn(document.body, ':scope > *') : []) {
    const names = [tagOf(child), ...Element.prototype.getAttributeNames.call(child)];
    if (names.some(name => extensionNames.test(name))) found.add(child);
  }
  for (const element of found) {
    // Opacity has no effect on a host without a box.
    const boxes = styleOf(element).display === 'contents' ? childrenOf(element).filter(node => node instanceof Element) : [element];
    for (const box of boxes) veil(box, unseenStyle);
  }
};
