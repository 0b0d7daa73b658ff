// Roles, from HTML-AAM and ARIA.

const ariaRoles = wordSet(`alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox comment complementary contentinfo definition deletion dialog document emphasis feed figure form
  generic grid gridcell group heading image insertion link list listbox listitem log main mark marquee math menu menubar
  menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio radiogroup region
  row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader separator slider spinbutton status strong
  subscript suggestion superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid
  treeitem`);

// Departure: the publishing and graphics roles become the role they inherit from, which a model knows.
const roleSynonyms = new Map(Object.entries({
  img: 'image', presentation: 'none', directory: 'list',
  'doc-backlink': 'link', 'doc-biblioref': 'link', 'doc-glossref': 'link', 'doc-noteref': 'link',
  'doc-toc': 'navigation', 'doc-index': 'navigation', 'doc-pagelist': 'navigation', 'doc-pagebreak': 'separator',
  'doc-notice': 'note', 'doc-tip': 'note', 'doc-cover': 'image',
  'graphics-document': 'document', 'graphics-object': 'group', 'graphics-symbol': 'image',
}));

// Departure: ARIA has no role for audio, canvas, frames, summary, video or dl, but an agent must see them.
const rolesByTag = new Map(Object.entries({
  address: 'group', article: 'article', audio: 'audio', blockquote: 'blockquote', button: 'button', canvas: 'canvas',
  caption: 'caption', code: 'code', datalist: 'listbox', dd: 'definition', del: 'deletion', details: 'group', dfn: 'term',
  dialog: 'dialog', dl: 'list', dt: 'term', em: 'emphasis', fieldset: 'group', figure: 'figure', form: 'form',
  frame: 'iframe', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  hgroup: 'group', hr: 'separator', iframe: 'iframe', ins: 'insertion', main: 'main', mark: 'mark', math: 'math',
  menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list', optgroup: 'group', option: 'option', output: 'status',
  p: 'paragraph', progress: 'progressbar', s: 'deletion', search: 'search', strong: 'strong', sub: 'subscript',
  summary: 'button', sup: 'superscript', table: 'table', textarea: 'textbox', time: 'time', ul: 'list', video: 'video',
}));

// Departure: color and file have no role and are pressed like buttons. Every type not listed is typed into.
const rolesByInputType = new Map(Object.entries({
  button: 'button', checkbox: 'checkbox', color: 'button', file: 'button', hidden: 'generic', image: 'button',
  number: 'spinbutton', radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
}));

/** What keeps an element's own role in spite of role=none: focus, or a global ARIA attribute. */
const resistsPresentation = `a[href], area[href], :is(button, input, select, textarea):enabled, summary, iframe, [tabindex],
  [contenteditable], [aria-label], [aria-labelledby], [aria-describedby], [aria-description], [aria-details], [aria-live],
  [aria-controls], [aria-owns], [aria-current], [aria-keyshortcuts], [aria-roledescription]`;

/**
 * An element's role: 'generic' if it has none, or is presentational.
 * @param {Element} element
 * @returns {string}
 */
function roleOf(element) {
  const declared = declaredRoleOf(element);
  if (declared === 'none' && !is(element, resistsPresentation)) return 'generic';
  return declared && declared !== 'none' ? declared : nativeRoleOf(element);
}

/**
 * The first usable token of the role attribute, or ''.
 * @param {Element} element
 */
function declaredRoleOf(element) {
  const tokens = attr(element, 'role');
  if (!tokens) return '';
  for (const token of tokens.toLowerCase().split(/[\t\n\f\r ]+/)) {
    const role = roleSynonyms.get(token) ?? token;
    if (ariaRoles.has(role) && ((role !== 'region' && role !== 'form') || hasAuthorName(element))) return role;
  }
  return '';
}

/**
 * Whether ARIA names the element. It computes no name, because names depend on roles.
 * @param {Element} element
 */
const hasAriaName = element => Boolean(attr(element, 'aria-label')?.trim()) || labelledByOf(element).length > 0;

/** @type {(element: Element) => boolean} */
const hasAuthorName = element => hasAriaName(element) || Boolean(attr(element, 'title')?.trim());

/**
 * Whether an element is the root of an editable region.
 * @param {Element} element
 */
function isEditingHost(element) {
  const editable = attr(element, 'contenteditable');
  if (editable === null) return element instanceof HTMLBodyElement && element.isContentEditable;
  return /^(|true|plaintext-only)$/i.test(editable);
}

/**
 * @param {Element} element
 * @returns {string}
 */
function nativeRoleOf(element) {
  const tag = tagOf(element);
  if (tag === 'input') return element instanceof HTMLInputElement ? inputRoleOf(element) : 'generic';
  // Departure: an editable region keeps its tag's role in HTML-AAM, which would hide that it takes text.
  if (isEditingHost(element)) return 'textbox';
  switch (tag) {
    case 'div': case 'span':
      return 'generic';
    case 'a': case 'area':
      return (attr(element, 'href') ?? attr(element, 'xlink:href')) === null ? 'generic' : 'link';
    case 'img':
      return attr(element, 'alt') === '' && !hasAriaName(element) && attr(element, 'tabindex') === null ? 'generic' : 'image';
    case 'svg':
      return hasAuthorName(element) || childByTag(element, 'title') ? 'image' : 'generic';
    case 'select':
      return attr(element, 'multiple') !== null || Number(attr(element, 'size')) > 1 ? 'listbox' : 'combobox';
    case 'li': {
      const list = parentOf(element);
      return list && declaredRoleOf(list) === 'none' ? 'generic' : 'listitem';
    }
    case 'section':
      return hasAuthorName(element) ? 'region' : 'generic';
    case 'aside':
      return !liesWithin(element, 'article, aside, nav, section') || hasAuthorName(element) ? 'complementary' : 'generic';
    case 'header': case 'footer':
      if (liesWithin(element, 'article, aside, main, nav, section, [role=article], [role=complementary], [role=main], [role=navigation], [role=region]')) return 'generic';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'thead': case 'tbody': case 'tfoot': case 'tr': case 'td': case 'th':
      return tablePartRoleOf(element, tag);
    default:
      return rolesByTag.get(tag) ?? 'generic';
  }
}

/** @type {(element: Element, selector: string) => boolean} */
const liesWithin = (element, selector) => closest(parentOf(element), ancestor => is(ancestor, selector)) !== null;

/**
 * An element's first child with a tag.
 * @param {Element} element
 * @param {string} tag
 */
function childByTag(element, tag) {
  for (let child = firstChildOf(element); child; child = nextSiblingOf(child)) {
    if (child instanceof Element && tagOf(child) === tag) return child;
  }
  return null;
}

/** @param {HTMLInputElement} input */
function inputRoleOf(input) {
  const type = input.type;
  if (input.list && /^(text|search|email|tel|url)$/.test(type)) return 'combobox';
  return rolesByInputType.get(type) ?? 'textbox';
}

/**
 * @param {Element} part
 * @param {string} tag
 */
function tablePartRoleOf(part, tag) {
  const table = Element.prototype.closest.call(part, 'table');
  const kind = table && attr(table, 'role') ? roleOf(table) : 'table';
  if (kind !== 'table' && kind !== 'grid' && kind !== 'treegrid') return 'generic';
  if (tag === 'tr') return 'row';
  if (tag === 'td') return kind === 'table' ? 'cell' : 'gridcell';
  if (tag !== 'th') return 'rowgroup';
  const scope = attr(part, 'scope')?.toLowerCase() ?? '';
  if (scope.startsWith('row')) return 'rowheader';
  if (scope.startsWith('col') || is(part, 'thead > tr > *')) return 'columnheader';
  // As in Chromium, a header beside data heads its row. An empty corner cell is not data.
  const row = part.parentElement;
  const near = [part.previousElementSibling, part.nextElementSibling, row?.firstElementChild, row?.lastElementChild];
  return near.some(cell => cell && tagOf(cell) === 'td' && firstChildOf(cell)) ? 'rowheader' : 'columnheader';
}
