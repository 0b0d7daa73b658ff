// What an element is to the page, where its role does not say: one of a series, or a place to drop things.

const previousElementOf = getter(Element.prototype, 'previousElementSibling');

/**
 * Whether an element stands beside another of its kind: the same tag, and a class in common or none at all.
 * @param {Element} element
 */
function isRepeated(element) {
  const tag = tagOf(element);
  /** @type {(other: Element | null) => boolean} */
  const alike = other => other !== null && tagOf(other) === tag && (firstClassOf(other) === firstClassOf(element) || [other, element].every(one => !firstClassOf(one) || classStatesOf(firstClassOf(one)).length));
  const before = previousElementOf(element), after = nextElementOf(element);
  // Cards may have a divider between them.
  return alike(after) || alike(before) || (after !== null && tagOf(after) === 'hr' && alike(nextElementOf(after))) || (before !== null && tagOf(before) === 'hr' && alike(previousElementOf(before)));
}

/**
 * Whether an element has text of its own to go by.
 * @param {Element} element
 */
const showsWords = element => childCountOf(element) > 8 || /[\p{L}\p{N}]/u.test(textContentOf(element) ?? '');

/** The tag and first class of each element that holds something draggable. */
const dropHolders = perEpoch(() => {
  const holders = new Set(selectEverywhere('[draggable=true]:not(a, img)').map(parentOf));
  return { holders, kinds: new Set(holders.values().map(holder => (holder && firstClassOf(holder) ? `${tagOf(holder)}.${firstClassOf(holder)}` : ''))) };
});

/** @type {(element: Element) => string} */
const firstClassOf = element => /\S+/.exec(attr(element, 'class') ?? '')?.[0] ?? '';

/**
 * Whether an element listens for drops, holds draggable things, or is an empty column beside one that does.
 * @param {Element} element
 */
function takesDrops(element) {
  const { holders, kinds } = dropHolders();
  const takes = dropListeners.has(element) || (holders.size > 0 && (holders.has(element) || kinds.has(`${tagOf(element)}.${firstClassOf(element)}`)));
  return takes && !is(element, 'html, body, [draggable=true]');
}
