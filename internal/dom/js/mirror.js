// What the DOM alone says of each node, kept from one walk to the next until the node changes.
// Styles, boxes, names and states can change without a mutation, and so are never kept.

/** After this long without a walk, or this many changes, watching costs the page more than it saves. */
const mirrorLife = 60_000, maxMirrorChanges = 20_000;

class TextFacts {
  /** @param {Text} node */
  constructor(node) {
    this.node = node;
    this.text = node.data;
    this.blank = !/\S/.test(this.text);
    /** The text as it reads where white space collapses, if it has line ends. */
    this.unbroken = !this.text.includes('\n') ? null : this.blank ? ' ' : this.text.replaceAll('\n', ' ');
    // These are worked out by those who need them.
    this.squeezed = /** @type {string | null} */ (null);
    this.flowing = /** @type {string | null} */ (null);
    this.spaced = /** @type {boolean | null} */ (null);
  }
}

class ElementFacts {
  /**
   * @param {Element} element
   * @param {ElementFacts | null} parent as rendered
   */
  constructor(element, parent) {
    this.element = element;
    this.parent = parent;
    this.tag = tagOf(element);
    this.style = styleOf(element);
    this.traits = traitsOfTag(this.tag);
    this.kinds = attrKindsOf(element);
    /** Whether its own style attribute may move it. */
    this.shifted = (this.kinds & attrKind.style) !== 0 && /transl|transform|margin|left|top/.test(attr(element, 'style') ?? '');
    this.knownRole = '';
    this.knownId = 0;
    /** @type {ShadowRoot | undefined} */
    this.shadow = undefined;
    /** @type {(ElementFacts | TextFacts)[] | null} */
    this.knownChildren = null;
  }

  id() {
    return (this.knownId ||= idOf(this.element));
  }

  role() {
    if (this.knownRole) return this.knownRole;
    const role = roleOf(this.element);
    // These roles depend on other elements than ancestors.
    if (!(this.kinds & attrKind.naming) && !/^(body|input|svg|th)$/.test(this.tag)) this.knownRole = role;
    return role;
  }

  /** Its children as rendered. */
  children() {
    const shadow = shadowOf(this.element);
    // Neither a new shadow root nor what is assigned to a slot shows as a mutation.
    if (this.knownChildren && shadow === this.shadow && this.tag !== 'slot') return this.knownChildren;
    if (shadow && shadow !== this.shadow) mirrorObserver.observe(shadow, mirrored);
    this.shadow = shadow;
    const children = [];
    for (const node of childrenOf(this.element)) {
      if (node instanceof Text) children.push(new TextFacts(node));
      else if (node instanceof Element) children.push(factsOf(node, this));
    }
    return (this.knownChildren = children);
  }
}

/** @type {WeakMap<Node, ElementFacts>} */
let mirror = new WeakMap();
let mirrorChanges = 0, mirrorExpiry = 0, mirrorWatches = false;
/** Goes up whenever the DOM or a field's value may have changed. */
let mirrorVersion = 1;
const noteChange = () => void mirrorVersion++;
const mirrored = { subtree: true, childList: true, characterData: true, attributes: true };
const mirrorObserver = new MutationObserver(forgetChanged);

/**
 * Facts are good only under the parent that they were gathered under, so forgetting an element
 * forgets all that it holds.
 * @param {Element} element
 * @param {ElementFacts | null} parent
 */
function factsOf(element, parent) {
  let facts = mirror.get(element);
  if (facts?.parent !== parent) mirror.set(element, (facts = new ElementFacts(element, parent)));
  return facts;
}

/** @param {MutationRecord[]} records */
function forgetChanged(records) {
  if (records.length) noteChange();
  if ((mirrorChanges += records.length) > maxMirrorChanges) return dropMirror();
  const forgetChildren = (/** @type {Node | null} */ parent) => {
    const facts = parent && mirror.get(parent instanceof ShadowRoot ? parent.host : parent);
    if (facts) facts.knownChildren = null;
  };
  for (const { type, target, addedNodes, attributeName } of records) {
    const facts = mirror.get(target);
    if (type === 'childList') {
      // What was out of the document may have changed unseen.
      for (const node of addedNodes) mirror.delete(node);
      forgetChildren(target);
    } else if (facts && attributeName !== 'role') {
      // Pages toggle classes high up, which tells nothing of what is below.
      const { knownChildren, shadow } = facts;
      Object.assign(facts, new ElementFacts(facts.element, facts.parent), { knownChildren, shadow });
    } else {
      mirror.delete(target);
      forgetChildren(parentNodeOf(target));
    }
  }
}

function dropMirror() {
  noteChange();
  removeEventListener('input', noteChange, true);
  mirrorObserver.disconnect();
  mirrorWatches = false;
  mirror = new WeakMap();
}

/** Returns the facts of the root element, up to date. @param {Element} root */
function mirrorOf(root) {
  forgetChanged(mirrorObserver.takeRecords());
  // Without scripts an observer is never called, and its records are dropped.
  if (isScriptless()) dropMirror();
  else mirrorWatches = true;
  mirrorChanges = 0;
  clearTimeout(mirrorExpiry);
  mirrorExpiry = setTimeout(dropMirror, mirrorLife);
  mirrorObserver.observe(document, mirrored);
  addEventListener('input', noteChange, { capture: true, passive: true });
  return factsOf(root, null);
}

const rootFacts = perEpoch(() => mirrorOf(document.documentElement));

/** Returns the facts of any element of the document, up to date. @param {Element} element */
function factsAt(element) {
  const path = [];
  for (let at = /** @type {Element | null} */ (element); at && at !== document.documentElement; at = parentOf(at)) path.push(at);
  // Listing an element's children is what has its shadow root watched.
  return path.reduceRight((parent, at) => (parent.children(), factsOf(at, parent)), rootFacts());
}

/**
 * Wraps a computation that depends on the DOM alone, so that it runs again only if that may have
 * changed. A shadow root may be unwatched, so with one of those it always runs.
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
function perVersion(compute) {
  let at = 0;
  /** @type {T} */
  let value;
  return () => {
    forgetChanged(mirrorObserver.takeRecords());
    const now = mirrorWatches && rootless ? mirrorVersion : 0;
    if (!now || at !== now) value = compute();
    at = now;
    return value;
  };
}
