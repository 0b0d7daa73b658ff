// How Go calls the bundle, and how both sides name an element.

/**
 * The functions that Go may call.
 * @type {Record<string, (...args: any[]) => unknown>}
 */
const api = {};

/** Thrown for an element that has left its document. Go sees ErrElementGone. */
class Gone extends Error {}

/** Thrown when the caller's input is at fault. Go shows the message as it is. */
class Refusal extends Error {}

/**
 * Results cross as one string, which is several times faster than as objects.
 * @param {unknown} value
 */
const encode = value => (typeof value === 'string' ? value : JSON.stringify(value ?? null));

/** Counts the calls from Go, so that a cache can tell that the page may have changed. */
let epoch = 0;

api.run = (/** @type {string} */ name, /** @type {unknown[]} */ ...args) => {
  epoch++;
  const result = api[name](...args);
  return result instanceof Promise ? result.then(encode) : encode(result);
};

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsById = new Map();
const collected = new FinalizationRegistry((/** @type {number} */ id) => elementsById.delete(id));
let lastId = 0;

/**
 * Numbers an element, which is far cheaper than making it one that Go can name.
 * @param {Element} element
 */
function numberOf(element) {
  let id = idsByElement.get(element);
  if (id === undefined) idsByElement.set(element, (id = ++lastId));
  return id;
}

/**
 * The element's id within this document. An id does not keep it alive.
 * @param {Element} element
 */
function idOf(element) {
  const id = numberOf(element);
  if (!elementsById.has(id)) {
    elementsById.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** @type {(id: number) => Element | undefined} */
function elementIfThere(id) {
  const element = elementsById.get(id)?.deref();
  return element && isAttached(element) ? element : undefined;
}

/**
 * The element with an id. Throws Gone if it is no longer in the document.
 * @param {number} id
 */
function elementOf(id) {
  const element = elementIfThere(id);
  if (!element) throw new Gone();
  return element;
}

/**
 * The protocol's id of the frame that an element holds, once Go has asked for its owner.
 * @type {WeakMap<Element, string>}
 */
const frameIds = new WeakMap();

api.element = elementOf;
api.identify = idOf;
api.identifyOwner = (/** @type {Element} */ owner, /** @type {string} */ frameId) => {
  frameIds.set(owner, frameId);
  return idOf(owner);
};

/** @type {(words: string) => Set<string>} */
const wordSet = words => new Set(words.trim().split(/\s+/));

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
