// The line to an overlay, which may run in an extension's world, and what reads must leave out for it.
//
// Both ends speak in window events whose types begin with a random key. A page cannot listen
// for a type that it does not know, so it can neither forge them nor pass its own elements for ours.

/**
 * The overlay's elements, each with the number of nodes in its closed shadow root.
 * @type {Map<Element, number>}
 */
const overlayParts = new Map();
/**
 * The page's icons that the overlay has switched off, each with its former `media`.
 * @type {WeakMap<Element, string | null>}
 */
const mutedIcons = new WeakMap();
/** @type {Set<string>} */
const overlayKeys = new Set();
/** Until when a capture needs the overlay hidden, in case Go never says that it is over. */
let overlayHiddenUntil = 0;

/** @type {(key: string, what: string, detail: unknown) => boolean} whether an overlay heard it */
const tellOverlay = (key, what, detail) => !dispatchEvent(new CustomEvent(key + what, { detail: JSON.stringify(detail), cancelable: true }));

/** @param {boolean} hide */
function hideOverlay(hide) {
  overlayHiddenUntil = hide ? performance.now() + 30_000 : 0;
  for (const key of overlayKeys) if (!tellOverlay(key, 'hide', hide)) overlayKeys.delete(key);
}

const overlayNodeCount = () => [...overlayParts].reduce((sum, [part, nodes]) => sum + (isAttached(part) ? nodes : 0), 0);

/** @type {(x: number, y: number) => Element | null} */
function pageElementAt(x, y) {
  const top = document.elementFromPoint(x, y);
  return top && overlayParts.has(top) ? (document.elementsFromPoint(x, y).find(under => !overlayParts.has(under)) ?? null) : top;
}

/**
 * An element's attributes as the page gave them.
 * @param {Element} element
 * @returns {{name: string, value: string}[]}
 */
function pageAttributesOf(element) {
  const all = [...attributeListOf(element)], media = mutedIcons.get(element);
  if (media === undefined || attr(element, 'media') !== 'not all') return all;
  return all.flatMap(({ name, value }) => (name !== 'media' ? { name, value } : media === null ? [] : { name, value: media }));
}

/** Opens a line. It returns an object of this world, on which Go can run the overlay's script. */
api.openOverlay = (/** @type {string} */ key) => {
  addEventListener(key + 'part', event => {
    const { relatedTarget, detail } = /** @type {FocusEvent} */ (event);
    overlayParts.set(/** @type {Element} */ (relatedTarget), detail);
  });
  addEventListener(key + 'mute', event => {
    const link = /** @type {Element} */ (/** @type {FocusEvent} */ (event).relatedTarget);
    mutedIcons.set(link, attr(link, 'media'));
  });
  return {};
};

api.showOverlay = (/** @type {string} */ key, /** @type {object} */ scene) => {
  overlayKeys.add(key);
  return tellOverlay(key, 'show', { ...scene, hidden: performance.now() < overlayHiddenUntil });
};

api.revealOverlay = () => hideOverlay(false);

api.removeOverlay = (/** @type {string} */ key) => tellOverlay(key, 'remove', null);

/** Resolves to true when a person presses Stop, or to false when the overlay goes. */
api.awaitOverlayStop = (/** @type {string} */ key) => new Promise(done => {
  addEventListener(key + 'stop', () => done(true), { once: true });
  addEventListener(key + 'gone', () => done(false), { once: true });
});
