// What Go finds out through the protocol and a script cannot: listeners and closed shadow roots.

/**
 * The elements that listen for a click or a press.
 * @type {WeakSet<Element>}
 */
const clickListeners = new WeakSet();

/**
 * The elements that listen for a drop.
 * @type {WeakSet<Element>}
 */
const dropListeners = new WeakSet();

const listenersByKind = { click: clickListeners, drop: dropListeners };

/**
 * Whether an element reads the same with a listener as without.
 * @param {Element} element
 */
const listenerIsMoot = element => !isAttached(element) || is(element, 'a[href],button,input,select,textarea,summary,html,body');

api.document = () => document;

// Answers each element's id, negated if no snapshot is the worse for not having known.
api.noteListeners = (/** @type {'click' | 'drop'} */ kind, /** @type {Node[]} */ ...nodes) =>
  nodes.map(node => {
    if (!(node instanceof Element)) return 0;
    listenersByKind[kind].add(node);
    return listenerIsMoot(node) ? -idOf(node) : idOf(node);
  });

api.forgetListeners = (/** @type {'click' | 'drop'} */ kind, /** @type {number[]} */ ids) =>
  ids.filter(id => {
    const element = elementsById.get(id)?.deref();
    return element && listenersByKind[kind].delete(element) && !listenerIsMoot(element);
  }).length > 0;

// Answers 1 for each root that is new.
api.noteRoots = (/** @type {ShadowRoot[]} */ ...roots) =>
  roots.map(root => {
    if (closedRoots.has(root.host) || overlayParts.has(root.host)) return 0;
    closedRoots.set(root.host, root);
    rootless = false;
    return 1;
  });

/**
 * The shadow roots that the last thorough count came upon.
 * @type {WeakRef<ShadowRoot>[]}
 */
let countedRoots = [];
let wasRootless = false;

// Counts what Chrome's search would: every element, text and comment from the root element down.
// It is `surprised` by a document's first shadow root, of which a read since the last survey knew nothing.
api.countNodes = (/** @type {boolean} */ thorough) => {
  const shown = NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT | NodeFilter.SHOW_CDATA_SECTION;
  let surprised = false;
  if (thorough) {
    rootless = false;
    countedRoots = treeRoots().filter(root => root instanceof ShadowRoot).map(root => new WeakRef(root));
    surprised = wasRootless && countedRoots.length > 0;
    rootless = wasRootless = countedRoots.length === 0;
  }
  // XPath counts without making an object of each node.
  let count = document.evaluate('count(/*/descendant-or-self::node())', document, null, XPathResult.NUMBER_TYPE).numberValue;
  for (const reference of countedRoots) {
    const root = reference.deref();
    if (!root || !isAttached(root)) continue;
    for (const walker = document.createTreeWalker(root, shown); walker.nextNode(); ) count++;
  }
  return { count: count + overlayNodeCount(), surprised };
};

// Answers those of the ids whose elements have left the document.
api.departed = (/** @type {number[]} */ ids) => ids.filter(id => !elementIfThere(id));
