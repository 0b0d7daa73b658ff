// Finds the elements that match a query.

/**
 * Package a11y's Query.
 * @typedef {Partial<Record<'selector' | 'withinSelector' | 'text' | 'exactText' | 'label' | 'ariaLabel' | 'title' | 'placeholder' |
 *   'testId' | 'icon' | 'role' | 'name' | 'tag' | 'visibility', string>>} Query
 */

/**
 * Where and how to look in this document.
 * @typedef {object} QueryPlace
 * @property {number} [scope] the id of the element to look inside
 * @property {boolean} [scoped] the frame lies inside a match of withinSelector
 * @property {boolean} [hidden] the frame is hidden
 * @property {number} [limit] matches past it are only counted
 * @property {boolean} [fields] only form fields match
 * @property {boolean} [audit] return the texts that were compared, for Go to look for known secrets in
 * @property {string[]} [literals] the secrets that Go found in them
 */

/** Whether an element matches a criterion in part or as a whole. @typedef {0 | 1 | 2} Fit */

const testIdAttributes = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const fieldRoles = new Set(['checkbox', 'combobox', 'listbox', 'radio', 'searchbox', 'slider', 'spinbutton', 'switch', 'textbox']);
const pressedRoles = new Set(['button', 'link', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'tab', 'treeitem']);

/** @type {(text: string) => string} */
const oneLine = text => text.replace(/\s+/g, ' ').trim();

/** @type {(text: string) => string} */
const comparable = text => oneLine(text).normalize().toLowerCase();

/**
 * Whether a person can see the element, or the label or select that stands for it.
 * @param {Element} element
 * @returns {boolean}
 */
const isOnShow = element => isDrawn(element) || (element instanceof HTMLInputElement && labelsOf(element).some(label => standsInFor(label, element)));

/**
 * Whether an element is an option of a secret select. Its line would tell whether it is the chosen one.
 * @param {Element} element
 */
const isSecretOption = element => element instanceof HTMLOptionElement && closest(element, at => secretFieldSet().has(at)) !== null;

/** Every element, with each shadow tree right after its host. */
function elementsInOrder() {
  /** @type {Element[]} */
  const all = [];
  const add = (/** @type {Document | ShadowRoot} */ root) => {
    const elements = selectIn(root, '*');
    for (let i = 0, count = elements.length; i < count; i++) {
      all.push(elements[i]);
      const shadow = shadowOf(elements[i]);
      if (shadow) add(shadow);
    }
  };
  add(document);
  return all;
}

/** One query in one document. It compares only text that could also be printed. */
class Matcher {
  /** @type {Set<string>} */
  compared = new Set();

  /** @param {QueryPlace} place */
  constructor(place) {
    this.place = place;
    this.secrets = perEpoch(() => patternOfSecrets([...secretValues(), ...(place.literals ?? [])]));
  }

  /**
   * Text with its secrets blanked to the same length.
   * @param {string} text
   */
  blank(text) {
    const secrets = this.secrets();
    return secrets ? text.replace(secrets, found => (found === secretMask ? found : '\uffff'.repeat(found.length))) : text;
  }

  /** @param {string} text */
  note(text) {
    if (this.place.audit) this.compared.add(text);
  }

  /**
   * @param {string | null} text
   * @param {string} wanted already comparable
   * @returns {Fit}
   */
  fit(text, wanted) {
    if (!text || wanted.includes('\uffff')) return 0;
    const safe = this.blank(text);
    const have = comparable(safe);
    if (!have.includes(wanted)) return 0;
    this.note(safe);
    // The marks around a label are not part of what a person calls it.
    return have === wanted || have.replace(/^[\s*]+|(?<![\s*:：])[\s*:：]+$/g, '') === wanted ? 2 : 1;
  }

  /**
   * The elements that match a selector. `[value^="4"]` would spell out a secret, so an attribute
   * that may not be shown is made to fail every comparison, and no option of a secret select is chosen.
   * @param {string} selector
   */
  select(selector) {
    const normal = normalSelector(selector);
    const comparison = /\\.|(?::checked|:default|\[(?:\*?\|)?selected(?:[~|^$*]?="[^"]*"[^\]]*)?\])|\[(?:\*?\|)?((?:[^\]\\="]|\\.)+?)[~|^$*]?="(?:[^"\\]|\\.)*"(?: [is])?\]/gs;
    return new Set(treeRoots().flatMap(root => [...selectIn(root, normal.replace(comparison, (test, name) => {
      if (test.startsWith('\\')) return test;
      if (!name) return test + secretFields().filter(field => is(field, 'select') && rootOf(field) === root).map(list => `:not(${pathTo(list)} *)`).join('');
      const plain = unescapeCSS(name).toLowerCase();
      const withheld = [...selectIn(root, `[*|${name}]`)].filter(element => [...attributeListOf(element)].some(({ localName, value }) => {
        if (localName.toLowerCase() !== plain) return false;
        const safe = safeAttributeOf(element, plain, value);
        this.note(safe);
        return this.blank(safe) !== value;
      }));
      return withheld.length ? `${test}:not(${withheld.map(pathTo).join()})` : test;
    }))]).filter(element => !overlayParts.has(element)));
  }

  /**
   * The elements whose text holds the wanted text, or is it.
   * @param {string} wanted
   * @param {boolean} exact
   */
  byText(wanted, exact) {
    /** @type {Map<Element, Fit>} */
    const found = new Map();
    const line = oneLine(wanted);
    const pattern = new RegExp([...new Set([line, line.normalize('NFC'), line.normalize('NFD')])].map(literalSource).join('|'), 'giu');
    const roots = document.documentElement && !line.includes('\uffff') ? [/** @type {Element} */ (document.documentElement)] : [];
    for (const root of roots) {
      if (textlessTags.has(tagOf(root))) continue;
      const flow = flowOf(root, { searching: true });
      for (const unrendered of flow.unrendered) roots.push(unrendered);
      const text = this.blank(flow.text);
      const hits = [...text.matchAll(pattern)];
      for (const [element, [start, end]] of hits.length ? flow.spans : []) {
        const hit = firstFrom(hits, start);
        if (!hit || hit.index + hit[0].length > end) continue;
        const whole = !says(text.slice(start, hit.index)) && !says(text.slice(hit.index + hit[0].length, end));
        const shown = oneLine(hit[0]).normalize();
        if (exact && !(whole && [shown, transformText(shown, styleOf(element).textTransform)].includes(line.normalize()))) continue;
        found.set(element, whole ? 2 : 1);
      }
      if (hits.length) this.note(text);
    }
    return found;
  }

  /**
   * A test for each criterion of a query, cheapest first.
   * @param {Query} query
   * @param {Set<Element> | null} selected what its selector matches
   * @returns {((element: Element) => Fit | boolean | undefined)[]}
   */
  tests({ tag, testId, role, ariaLabel, title, placeholder, text, exactText, icon, label, name }, selected) {
    /** @type {((element: Element) => Fit | boolean | undefined)[]} */
    const tests = [];
    if (selected) tests.push(element => selected.has(element));
    if (tag) tests.push(element => tagOf(element).toLowerCase() === tag.toLowerCase());
    if (testId) tests.push(element => testIdAttributes.some(key => attr(element, key) === testId));
    if (this.place.fields) tests.push(element => is(element, 'input:is([type=file], [type=color])') || fieldRoles.has(roleOf(element)));
    if (role) {
      const wanted = roleSynonyms.get(role.toLowerCase()) ?? role.toLowerCase();
      tests.push(element => (/^(clickable|generic)$/.test(wanted) ? lineKindOf(element).role : roleOf(element)) === wanted);
    }
    for (const [key, wanted] of Object.entries({ 'aria-label': ariaLabel, title, placeholder })) {
      const plain = comparable(wanted ?? '');
      if (wanted) tests.push(element => this.fit(attr(element, key), plain));
    }
    if (text) tests.push(Map.prototype.get.bind(this.byText(text, false)));
    if (exactText) tests.push(Map.prototype.get.bind(this.byText(exactText, true)));
    if (icon) tests.push(Map.prototype.get.bind(this.byIcon(icon)));
    if (label) tests.push(element => bestFit(controlLabelsOf(element).map(caption => this.fit(caption, comparable(label)))));
    if (name) {
      const plain = comparable(name);
      tests.push(element => this.fit(nameOf(element, role === 'clickable' ? role : roleOf(element)), plain));
    }
    return tests;
  }

  /**
   * The icons of a name, and the controls that show them.
   * @param {string} icon
   */
  byIcon(icon) {
    /** @type {Map<Element, Fit>} */
    const found = new Map();
    const wanted = plainWords(icon.replace(iconAffix, ''));
    for (const element of selectEverywhere('[class], [data-icon], [icon], [name], svg, img')) {
      const names = iconNamesOf(element).map(name => this.blank(name));
      const fit = bestFit(names.map(name => plainWords(name.replace(iconAffix, ''))).map(words => (words === wanted ? 2 : ` ${words} `.includes(` ${wanted} `) ? 1 : 0)));
      if (!fit) continue;
      this.note(names.join('\n'));
      found.set(element, fit).set(controlAround(element) ?? element, fit);
    }
    return found;
  }
}

/** @type {(fits: Fit[]) => Fit} */
const bestFit = fits => (fits.includes(2) ? 2 : fits.includes(1) ? 1 : 0);

/**
 * The first match that begins at an offset or later.
 * @param {RegExpExecArray[]} hits
 * @param {number} offset
 */
function firstFrom(hits, offset) {
  let low = 0;
  for (let high = hits.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (hits[middle].index < offset) low = middle + 1;
    else high = middle;
  }
  return hits.at(low);
}

/**
 * A selector for just one element of its tree.
 * @param {Element} element
 */
function pathTo(element) {
  let path = '';
  /** @type {Node | null} */
  let at = element;
  for (; at instanceof Element; at = parentNodeOf(at)) {
    let position = 1;
    for (let before = previousElementOf(at); before; before = previousElementOf(before)) position++;
    path = parentNodeOf(at) instanceof Element ? `>:nth-child(${position})${path}` : `:nth-child(${position}):not(*>*)${path}`;
  }
  return path;
}

/**
 * What labels a control: label elements, aria-labelledby and aria-label.
 * @param {Element} element
 */
function controlLabelsOf(element) {
  const labels = labelsOf(element);
  if (!labels.length && !is(element, '[aria-label], [aria-labelledby]')) return [];
  const role = roleOf(element);
  if (!labels.length && !fieldRoles.has(role) && !pressedRoles.has(role) && role !== 'radiogroup') return [];
  const referenced = labelledByOf(element).map(label => labelTextOf(label, element));
  return [...labels.map(label => labelTextOf(label, element)), ...referenced, referenced.join(' '), attr(element, 'aria-label')];
}

/** What icon sets put around an icon's name. */
const iconAffix = /^(?:fa|bi|mdi|ti|ri|pi|ion|glyphicon|octicon|lucide|feather|material|icons?|ico|i)[-_]+|[-_]?icon$/gi;

/**
 * The names under which an element may be an icon.
 * @param {Element} element
 */
function iconNamesOf(element) {
  const classes = (attr(element, 'class') ?? '').split(/\s+/);
  const tag = tagOf(element);
  const names = [attr(element, 'data-icon'), attr(element, 'icon')];
  if (tag === 'img') names.push(attr(element, 'alt'), /^(?!data:)[^?#]*?([^/?#]+?)(\.\w+)?(?:[?#]|$)/.exec(attr(element, 'src') ?? '')?.[1] ?? null);
  if (tag === 'svg') {
    const use = childByTag(element, 'use');
    names.push(attr(element, 'data-testid'), nameOf(element, 'image'), use && (attr(use, 'href') ?? attr(use, 'xlink:href') ?? '').replace(/.*#/, ''));
  }
  const ligature = tag.endsWith('-icon') || classes.some(name => /^material-(icons|symbols)/.test(name));
  if (ligature && !isSecret(element)) names.push(attr(element, 'name'), textContentOf(element));
  // Any class of a bare glyph may name it; on anything else it must say that it is an icon.
  const glyph = tag === 'svg' || (!firstChildOf(element) && /^(a|button|div|i|img|span)$/.test(tag));
  return [...names, ...classes.filter(name => glyph || name.search(iconAffix) >= 0)].filter(says);
}

/** @type {(element: Element) => Element | null} */
const controlAround = element => closest(element, at => pressedRoles.has(roleOf(at)));

/**
 * Of matches that lie within each other, keeps the one that is meant: the innermost, or the
 * control of which it is all the content.
 * @param {Map<Element, Fit>} matches
 */
function keepInnermost(matches) {
  const outer = new Set();
  for (const element of matches.keys()) {
    for (let at = parentOf(element); at && !outer.has(at); at = parentOf(at)) outer.add(at);
  }
  const meant = new Set([...matches.keys()].filter(element => !outer.has(element)).map(element => {
    const control = controlAround(element);
    if (!control || !matches.has(control) || isOnShow(control) !== isOnShow(element)) return element;
    const sameText = (textContentOf(control) ?? '').trim() === (textContentOf(element) ?? '').trim();
    return sameText || tagOf(control) === 'button' ? control : element;
  }));
  for (const element of matches.keys()) if (!meant.has(element)) matches.delete(element);
}

api.select = (/** @type {Query} */ query, /** @type {QueryPlace} */ place) => {
  const matcher = new Matcher(place);
  const scope = place.scope ? elementOf(place.scope) : null;
  const scopes = query.withinSelector && !place.scoped ? matcher.select(query.withinSelector) : null;
  /** @type {(element: Element | null) => boolean} */
  const inScope = element => !scope || closest(element, at => at === scope) !== null;
  /** @type {(element: Element | null) => boolean} */
  const inScopes = element => !scopes || closest(element, at => scopes.has(at)) !== null;
  const selected = query.selector ? matcher.select(query.selector) : null;
  const tests = matcher.tests(query, selected);
  const flat = selected && treeRoots().length === 1 && window.length === 0; // it has no frames
  const all = flat ? selected : elementsInOrder();

  /** @type {Map<Element, Fit>} */
  const matches = new Map();
  for (const element of all) {
    let fit = 2;
    for (let i = 0; fit && i < tests.length; i++) {
      const result = tests[i](element);
      if (result !== true) fit = Math.min(fit, result || 0);
    }
    if (!fit || isSecretOption(element) || !inScope(parentOf(element)) || !inScopes(parentOf(element))) continue;
    matches.set(element, fit === 2 ? 2 : 1);
  }
  if (query.text || query.exactText || query.icon || query.name) keepInnermost(matches);

  const items = [];
  const frames = [];
  let more = 0;
  for (const element of all) {
    const fit = matches.get(element);
    const frame = frameIds.get(element);
    if (!fit && !frame) continue;
    const hidden = Boolean(place.hidden) || !isOnShow(element);
    if (fit && query.visibility !== (hidden ? 'visible' : 'hidden')) {
      if (items.length < (place.limit ?? Infinity)) items.push({ id: idOf(element), whole: fit === 2, hidden });
      else more++;
    }
    if (frame && inScope(element)) frames.push({ id: frame, at: items.length, hidden, scoped: inScopes(element) });
  }
  return { items, frames, more, compared: [...matcher.compared].join('\n') };
};

/** The options of a select that a walk had no room for. */
api.laterOptions = (/** @type {number} */ id) => {
  const select = elementOf(id);
  if (!(select instanceof HTMLSelectElement) || isSecret(select)) return [];
  return [...select.options].filter(option => !option.selected && !option.hidden).slice(maxOptions).map(idOf);
};
