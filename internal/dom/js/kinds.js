// What an element is to the page, where its role does not say: one of a series, a place to
// drop things, or a target of its own.

const previousElementOf = getter(Element.prototype, 'previousElementSibling');

/**
 * Whether an element stands beside another of its kind: the same tag, and classes that agree.
 * @param {Element} element
 */
function isRepeated(element) {
  const tag = tagOf(element);
  /** @type {(other: Element | null) => boolean} */
  const alike = other => other !== null && tagOf(other) === tag && classesAgree(element, other);
  // Cards may have a divider or a script between them.
  return [nextElementOf, previousElementOf].some(step => {
    const beside = step(element);
    return alike(beside) || (beside !== null && (!firstChildOf(beside) || (traitsOfTag(tagOf(beside)) & tagTrait.undrawn) !== 0) && alike(step(beside)));
  });
}

/**
 * Whether two elements lead with the same class, or one only puts more before the other's, as "featured card" does.
 * @param {Element} one
 * @param {Element} other
 */
function classesAgree(one, other) {
  const a = attr(one, 'class') ?? '', b = attr(other, 'class') ?? '';
  return a === b || (a !== '' && b !== '' && (a.endsWith(` ${b}`) || b.endsWith(` ${a}`))) || seriesClassOf(a) === seriesClassOf(b);
}

/**
 * The first class that is not a state or a place in a series, less any number that tells one item from the next.
 * @param {string} classes
 */
function seriesClassOf(classes) {
  const name = classes.match(/\S+/g)?.find(one => !/^(odd|even|first|last)$/.test(one) && !classStatesOf(one).length) ?? '';
  return /^(post|product|item|card|result|row|entry)[-_]?\d+$/.test(name) ? name.replace(/\d+$/, '') : name;
}

/**
 * Whether an element has text of its own to go by.
 * @param {Element} element
 */
const showsWords = element => childCountOf(element) > 8 || /[\p{L}\p{N}]/u.test(textContentOf(element) ?? '');

/** The tag and first class of each element that holds something draggable. */
const dropHolders = perEpoch(() => {
  const holders = new Set(selectEverywhere('[draggable=true]').filter(element => !is(element, 'a, img')).map(parentOf));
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

/** @type {(element: Element) => boolean} */
const holdsControls = element => Element.prototype.querySelector.call(element, 'a[href], button, input, select, textarea') !== null;

/**
 * Whether an element asks for its pointer cursor itself, which a computed style cannot tell.
 * @param {Element} element
 */
function declaresPointer(element) {
  if (/cursor\s*:\s*pointer/.test(attr(element, 'style') ?? '')) return true;
  const root = rootOf(element);
  let selector = pointerSelectors().get(root);
  if (selector === undefined) {
    selector = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(pointerRulesOf).join();
    if (selector) selector = `:is(${selector})`;
    pointerSelectors().set(root, selector);
  }
  return selector !== '' && is(element, selector);
}

/** For each tree, the selectors of its rules that ask for a pointer cursor. */
const pointerSelectors = perEpoch(() => /** @type {Map<Document | ShadowRoot, string>} */ (new Map()));

/**
 * Reading every rule costs more than a whole viewport, so a sheet is read again only when it gains or loses one.
 * @type {WeakMap<CSSStyleSheet, {count: number, last: CSSRule, selectors: string[]}>}
 */
const pointerRules = new WeakMap();

/** @param {CSSStyleSheet} sheet */
function pointerRulesOf(sheet) {
  let top;
  try {
    top = sheet.cssRules;
  } catch {
    return []; // another origin's sheet
  }
  const known = pointerRules.get(sheet), count = top.length, last = top[count - 1];
  if (known?.count === count && known.last === last) return known.selectors;
  const selectors = [], lists = [top];
  for (const rules of lists) {
    for (const rule of rules) {
      if (!(rule instanceof CSSStyleRule)) {
        if (rule instanceof CSSGroupingRule) lists.push(rule.cssRules);
      } else if (rule.style.cursor === 'pointer' && !/\*\s*(,|$)|:hover/.test(rule.selectorText)) selectors.push(rule.selectorText);
    }
  }
  pointerRules.set(sheet, { count, last, selectors });
  return selectors;
}
