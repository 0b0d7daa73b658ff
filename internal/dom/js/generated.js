// Text that CSS adds to an element or changes.

/** A string, a function or the slash before alternative text, in a computed `content`. */
const contentPart = /"((?:[^"\\]|\\.)*)"|([\w-]+)\(((?:"(?:[^"\\]|\\.)*"|\((?:"(?:[^"\\]|\\.)*"|[^()"])*\)|[^()"])*)\)|\//gs;

/** @type {(text: string) => string} */
const unescapeCSS = text => text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)));

const pseudoStyles = { '::before': liveStyles('::before'), '::after': liveStyles('::after') };

/**
 * The text of an element's ::before or ::after.
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
function generatedText(element, pseudo) {
  const style = pseudoStyles[pseudo](element);
  const content = style.content;
  if (content === 'none' || content === '""' || style.display === 'none' || style.visibility !== 'visible') return '';
  let text = '';
  let alternative = false;
  for (const [part, string, func, args] of content.matchAll(contentPart)) {
    if (part === '/') [text, alternative] = ['', true];
    else if (string) text += unescapeCSS(string);
    else if (func === 'counter' && alternative) text += counterValue(args.split(',')[0], style, styleOf(element));
  }
  // Departure: an icon font's private characters mean nothing, and would stand in the way of a hint.
  text = text.replace(/\p{Co}/gu, '');
  return text && (alternative || style.display !== 'inline') ? ` ${text} ` : text;
}

/**
 * Departure: scripts cannot read counters, so only one that is set on the spot has a value.
 * @param {string} name
 * @param {CSSStyleDeclaration[]} styles
 */
function counterValue(name, ...styles) {
  const words = styles.flatMap(style => `${style.counterSet} ${style.counterReset}`.split(' '));
  return words.includes(name) ? words[words.indexOf(name) + 1] : '';
}

/** How many elements are asked directly before the style sheets are worth indexing. */
const directPseudoReads = 200;
let pseudoReads = 0;

/**
 * False only if the element has no generated text. Matching a selector is far cheaper than
 * computing the styles of two pseudo-elements.
 * @param {Element} element
 */
function mayGenerateText(element) {
  if (pseudoReads++ < directPseudoReads) return true;
  const selector = generatingSelector();
  if (selector === null || (selector && is(element, selector))) return true;
  // The sheets of shadow trees are not indexed, and also reach hosts and slotted children.
  if (treeRoots().length === 1) return false;
  const parent = parentNodeOf(element);
  return rootOf(element) !== document || Boolean(shadowOf(element) ?? (parent instanceof Element && shadowOf(parent)));
}

/** @type {WeakMap<CSSStyleSheet, {length: number, selectors: string[]}>} */
const indexedSheets = new WeakMap();

/** Matches whatever the document's sheets give text to. It is null if they cannot all be read. */
const generatingSelector = perEpoch(() => {
  try {
    const selectors = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(sheet => {
      let known = indexedSheets.get(sheet);
      if (known?.length !== sheet.cssRules.length) {
        indexedSheets.set(sheet, (known = { length: sheet.cssRules.length, selectors: generatingRules(sheet.cssRules, '*') }));
      }
      return known.selectors;
    });
    const selector = [...new Set(selectors)].join();
    if (selector) is(document.documentElement, selector);
    return selector;
  } catch {
    return null;
  }
});

/**
 * @param {CSSRuleList} rules
 * @param {string} outer what `&` stands for
 * @returns {string[]}
 */
function generatingRules(rules, outer) {
  const selectors = [];
  for (let i = 0, count = rules.length; i < count; i++) {
    const rule = /** @type {CSSStyleRule} */ (rules[i]);
    if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) selectors.push(...generatingRules(rule.styleSheet.cssRules, outer));
      continue;
    }
    const own = rule.selectorText;
    const pseudo = /::(before|after)/.test(own ?? outer);
    const nested = rule.cssRules?.length;
    if (!pseudo && !nested) continue;
    const selector = own?.replace(/&|:scope\b/g, () => `:is(${withoutPseudo(outer)})`) ?? outer;
    if (pseudo && !/^(|none|"\p{Co}?")$/u.test(rule.style?.content ?? '')) selectors.push(withoutPseudo(selector));
    if (nested) selectors.push(...generatingRules(rule.cssRules, selector));
  }
  return selectors;
}

/** @type {(selector: string) => string} */
const withoutPseudo = selector => selector.replace(/(^|[ ,])?::(?:before|after)/g, (_, gap) => (gap === undefined ? '' : `${gap}*`));

/**
 * Text in the case in which it is shown.
 * @param {string} text
 * @param {string} transform a computed text-transform
 */
function transformText(text, transform) {
  if (transform === 'none') return text;
  // A secret in another case would no longer be recognised.
  return scrub(text).split(secretMask).map(part => {
    if (transform === 'uppercase') return part.toUpperCase();
    if (transform === 'lowercase') return part.toLowerCase();
    return transform === 'capitalize' ? part.replace(/(?<![\p{L}\p{N}\p{M}'’])\p{Ll}/gu, letter => letter.toUpperCase()) : part;
  }).join(secretMask);
}
