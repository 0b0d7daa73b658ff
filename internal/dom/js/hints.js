// Clues to what a nameless control does.

/** Words of class names and ids that say how a thing looks and not what it is. */
const fillerWords = wordSet(`a absolute active alt bi block bold border box btn button center clickable col container control cursor default disabled
  el fa fab far fas fill fixed flex font form fw gap glyphicon grid group hidden hover ico icon icons iconfont img image inline inner input is
  item items js justify large lg light link lucide material md mdi medium ml mr mt mb mui mx my none outline outlined pointer primary pl pr
  pt pb px py regular relative root round rounded secondary selected shadow size sm small solid span svg text ti transition ui wrap wrapper xl xs`);

/**
 * The words of an identifier that may mean something.
 * @param {string | null | undefined} identifier
 */
const tellingWords = identifier =>
  (identifier ?? '').slice(0, 200).replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().split(/[^\p{L}\p{N}]+/u)
    .filter(word => word.length > 1 && word.length < 20 && !/\d/.test(word) && !fillerWords.has(word)).slice(0, 4).join(' ');

/** @type {(address: string | null) => string} */
const fileWords = address => (!address || /^(data|blob):/.test(address) ? '' : tellingWords(/([^/]*?)(\.\w+)?([?#].*)?$/.exec(address.slice(-200))?.[1]));

/**
 * What an element's icon is called.
 * @param {Element} element
 */
function iconWords(element) {
  const icons = (attr(element, 'class') ?? '').split(/\s+/).filter(name => /icon|^(fa|bi|mdi|ti|ri|lucide|feather|pi|bx|ph)-/i.test(name));
  const symbol = tagOf(element) === 'use' ? (attr(element, 'href') ?? attr(element, 'xlink:href'))?.split('#')[1] : '';
  const named = tagOf(element).includes('icon') ? (attr(element, 'name') ?? attr(element, 'icon')) : '';
  return tellingWords(attr(element, 'data-icon') ?? attr(element, 'data-lucide')) || tellingWords(symbol || named) || tellingWords(icons.join(' '));
}

/**
 * A few words on a control that has no name, or ''.
 * @param {Element} element
 */
function hintOf(element) {
  const parts = [element];
  for (let i = 0; i < parts.length && parts.length < 8; i++) {
    for (const child of childrenOf(parts[i]).slice(0, 8)) if (child instanceof Element) parts.push(child);
  }
  /** @type {(clue: (part: Element) => string) => string} */
  const first = clue => parts.values().map(clue).find(Boolean) ?? '';
  const isField = is(element, 'input, select, textarea, [contenteditable], [role=checkbox], [role=switch], [role=radio], [role=slider]');
  return scrub(
    (isField && textNear(element)) ||
      first(part => squeeze(attr(part, 'data-tooltip') ?? attr(part, 'data-original-title') ?? attr(part, 'data-bs-title') ?? attr(part, 'alt') ?? '')) ||
      first(iconWords) ||
      first(part => tellingWords(attr(part, 'data-testid') ?? attr(part, 'data-test') ?? attr(part, 'data-action'))) ||
      first(part => (tagOf(part) === 'img' ? fileWords(attr(part, 'src')) : '')) ||
      tellingWords(attr(element, 'name')) ||
      tellingWords(attr(element, 'id')) ||
      first(part => tellingWords((attr(part, 'class') ?? '').replace(/\S*[:[]\S*|\b(bg|text|border|hover|css|sc|w|h)-\S+/g, ''))) ||
      fileWords(/url\("(.*?)"\)/.exec(styleOf(element).backgroundImage)?.[1] ?? null) ||
      textNear(element),
  );
}

/**
 * The short text that stands beside an element or one of its wrappers.
 * @param {Element} element
 */
function textNear(element) {
  // A box's caption follows it, and a field's comes first.
  const sides = is(element, '[type=checkbox], [type=radio]') ? [nextSiblingOf, previousSiblingOfNode] : [previousSiblingOfNode, nextSiblingOf];
  /** @type {Element | null} */
  let at = element;
  for (let levels = 0; at && levels < 3; levels++, at = parentOf(at)) {
    for (const step of sides) {
      for (let node = step(at), steps = 0; node && steps < 4; node = step(node), steps++) {
        if (node instanceof Comment || (node instanceof Element && !hasVisibleBox(node))) continue;
        if (node instanceof Element && (childCountOf(node) > 3 || is(node, 'a, button, input, select, textarea, [contenteditable], :has(a, button, input, select, textarea)'))) break;
        const holder = node instanceof Element ? node : parentOf(node);
        const text = node instanceof Element ? nameOf(node, 'clickable') : squeeze(textContentOf(node) ?? '');
        if (text.length > 60 || !holder || isSecret(holder)) break;
        if (/[\p{L}\p{N}]/u.test(text)) return text;
      }
    }
  }
  return '';
}

const childCountOf = getter(Element.prototype, 'childElementCount');
