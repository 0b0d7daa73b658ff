// What a snapshot says of one element. Package a11y parses these records, one to a line:
//
//   <flags \t id \t role \t name \t states (\t key \t value)*    opens an element
//   >                                                            closes it

/** A record's flags. */
const recordFlag = { onScreen: 1, control: 2, repeated: 4, modal: 8, kept: 16, editable: 32 };

/** The most of one name or value that leaves the page. */
const maxFieldLength = 100_000;

const controlRoles = wordSet(`button checkbox clickable combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
  searchbox slider spinbutton switch tab textbox treeitem`);

/** Roles that tell a reader nothing that the text does not. */
const mutedRoles = wordSet(`generic caption code definition deletion emphasis insertion mark none paragraph rowgroup sectionfooter
  sectionheader separator strong subscript superscript term time`);

/** Roles whose content is printed below them, and so is not made their name. */
const itemRoles = wordSet('cell clickable columnheader comment gridcell row rowheader tooltip');

/** Kinds of attribute, so that one look at an element's names tells which are worth reading. */
const attrKind = { role: 1, aria: 2, naming: 4, tabindex: 8, draggable: 16, classes: 32, inert: 64, style: 128, hidden: 256 };
const attrKinds = new Map([
  ['role', attrKind.role], ['contenteditable', attrKind.role], ['aria-label', attrKind.naming], ['aria-labelledby', attrKind.naming],
  ['title', attrKind.naming], ['tabindex', attrKind.tabindex], ['draggable', attrKind.draggable], ['class', attrKind.classes], ['inert', attrKind.inert],
  ['style', attrKind.style], ['hidden', attrKind.hidden],
]);

/** @param {Element} element */
function attrKindsOf(element) {
  let kinds = 0;
  for (const name of Element.prototype.getAttributeNames.call(element)) kinds |= attrKinds.get(name) ?? (name.startsWith('aria-') ? attrKind.aria : 0);
  return kinds;
}

/**
 * Text as a field of a record. Tabs and line ends travel as control characters that text never keeps.
 * @param {string} text
 */
function recordField(text) {
  if (text.length > maxFieldLength) text = `${text.slice(0, maxFieldLength)}…`;
  // oxlint-disable-next-line no-control-regex
  return /[\x00-\x1f]/.test(text) ? text.replace(/[\x00-\x1f]/g, c => (c === '\n' ? '\x01' : c === '\t' ? '\x02' : ' ')) : text;
}

/** @type {(key: string, value: string | null | undefined) => string} */
const recordAttr = (key, value) => (value ? `\t${key}\t${recordField(value)}` : '');

/**
 * The attributes of an element's line.
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 * @param {string} name
 */
function recordAttrs(element, tag, role, name) {
  switch (role) {
    case 'link':
      return recordAttr('href', scrub(addressOf(element)));
    case 'heading':
      return recordAttr('level', attr(element, 'aria-level') ?? (/^h\d$/.test(tag) ? tag[1] : '2'));
    case 'iframe':
      return recordAttr('frame', frameIds.get(element));
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return fieldAttrs(element, role, name);
  if (element instanceof HTMLOptionElement) return element.value === name ? '' : recordAttr('value', scrub(element.value));
  if (element instanceof HTMLSelectElement) return isSecret(element) ? recordAttr('value', safeValueOf(element)) : '';
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return is(element, ':indeterminate') ? '' : recordAttr('value', `${element.value}`) + recordAttr('max', `${element.max}`);
  }
  if (rangeRoles.has(role)) {
    const value = attr(element, 'aria-valuetext') ?? attr(element, 'aria-valuenow');
    return recordAttr('value', value && scrub(value)) + recordAttr('min', attr(element, 'aria-valuemin')) + recordAttr('max', attr(element, 'aria-valuemax'));
  }
  if (role !== 'textbox' && role !== 'searchbox') return '';
  const placeholder = attr(element, 'aria-placeholder') ?? attr(element, 'data-placeholder');
  return recordAttr('value', isSecret(element) ? safeValueOf(element) : '') + recordAttr('placeholder', placeholder && placeholder !== name ? scrub(placeholder) : '');
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} role
 * @param {string} name
 */
function fieldAttrs(field, role, name) {
  const { type } = field;
  if (/^(checkbox|radio|button|submit|reset|image|hidden)$/.test(type)) return '';
  const files = field instanceof HTMLInputElement && field.files;
  let attrs = recordAttr('value', files ? [...files].map(file => file.name).join(', ') : safeValueOf(field));
  if (field.placeholder !== name) attrs += recordAttr('placeholder', scrub(field.placeholder));
  if (/^(color|date|datetime-local|file|month|time|week)$/.test(type) || (type === 'password' && !field.value)) attrs += recordAttr('type', type);
  if (role === 'slider' || role === 'spinbutton') attrs += recordAttr('min', attr(field, 'min')) + recordAttr('max', attr(field, 'max'));
  return attrs;
}

const basedAtHome = perEpoch(() => document.baseURI.startsWith(`${location.origin}/`));

/**
 * Where a link leads, as written if that is certain to mean the same to a reader.
 * @param {Element} link
 */
function addressOf(link) {
  const written = attr(link, 'href') ?? '';
  return (basedAtHome() ? /^(#|https?:\/\/|\/(?![/\\\s]))/ : /^(#|https?:\/\/)/).test(written) || !(link instanceof HTMLAnchorElement) ? written : link.href;
}

/**
 * How much of a pane lies above, below, left and right of what it shows, or '' if nothing does.
 * @param {Element} pane
 * @param {boolean} across whether it can scroll sideways
 * @param {boolean} down
 * @param {CSSStyleDeclaration} style
 */
function unseenOf(pane, across, down, style) {
  const tall = down ? scrollHeightOf(pane) - clientHeightOf(pane) : 0;
  const wide = across ? scrollWidthOf(pane) - clientWidthOf(pane) : 0;
  if (tall <= 1 && wide <= 1) return '';
  // A pane that starts at its far end counts down from zero.
  /** @type {(at: number, room: number, backwards: boolean) => number[]} */
  const split = (at, room, backwards) => {
    const before = Math.min(room, Math.max(0, Math.round(at < 0 || backwards ? room + at : at)));
    return room > 1 ? [before, room - before] : [0, 0];
  };
  const flow = style.display.includes('flex') ? style.flexDirection : '';
  return [...split(scrollTopOf(pane), tall, flow === 'column-reverse'), ...split(scrollLeftOf(pane), wide, (style.direction === 'rtl') !== (flow === 'row-reverse'))].join(' ');
}

const clientHeightOf = getter(Element.prototype, 'clientHeight');
const clientWidthOf = getter(Element.prototype, 'clientWidth');
const scrollHeightOf = getter(Element.prototype, 'scrollHeight');
const scrollWidthOf = getter(Element.prototype, 'scrollWidth');
const scrollTopOf = getter(Element.prototype, 'scrollTop');
const scrollLeftOf = getter(Element.prototype, 'scrollLeft');

/**
 * Whether the page has made an element of no interactive role something to click.
 * @param {Element} element
 * @param {string} role
 * @param {number} kinds
 * @param {boolean} ownPointer whether it has a pointer cursor that it did not inherit
 */
function invitesClicks(element, role, kinds, ownPointer) {
  if (!ownPointer && !(kinds & attrKind.tabindex) && !clickListeners.has(element)) return false;
  if (element instanceof HTMLBodyElement || element instanceof HTMLHtmlElement) return false;
  if (ownPointer || clickListeners.has(element)) return true;
  // Panes, dialogs and code blocks take the focus only so that keys can scroll them.
  return Number(attr(element, 'tabindex')) >= 0 && (mutedRoles.has(role) || itemRoles.has(role) || role === 'listitem') && tagOf(element) !== 'pre';
}

// Answers one record for each id, or an empty line for an element that has gone.
api.describeLines = (/** @type {number[]} */ ids) =>
  ids.map(id => {
    const element = elementIfThere(id);
    return element ? describedRecord(element) : '';
  }).join('\n').toWellFormed();

/**
 * The role that an element's line shows, which may be `clickable`, and whether it is a control.
 * @param {Element} element
 */
function lineKindOf(element) {
  const role = roleOf(element), parent = parentOf(element);
  const pointer = styleOf(element).cursor === 'pointer' && (!parent || styleOf(parent).cursor !== 'pointer' || declaresPointer(element));
  const control = controlRoles.has(role) || invitesClicks(element, role, attrKindsOf(element), pointer);
  return { role: control && role === 'generic' ? 'clickable' : role, control };
}

/** @param {Element} element */
function describedRecord(element) {
  const tag = tagOf(element), kinds = attrKindsOf(element), { role, control } = lineKindOf(element);
  const name = nameOf(element, role);
  let states = statesOf(element, role, kinds, focusedElement());
  if (!isDrawn(element) && !(element instanceof HTMLInputElement && labelsOf(element).some(label => standsInFor(label, element)))) states += ' hidden';
  let attrs = isSecretChoice(element) ? '' : recordAttrs(element, tag, role, name);
  if (element instanceof HTMLSelectElement || isEditingHost(element)) attrs = recordAttr('value', safeValueOf(element));
  if (!name && control) attrs += recordAttr('hint', hintOf(element));
  if (!name && (role === 'generic' || role === 'clickable')) attrs += recordAttr('tag', tag) + recordAttr('id', scrub(attr(element, 'id') ?? ''));
  return `<${control ? recordFlag.control : 0}\t${idOf(element)}\t${role}\t${recordField(name)}\t${states}${attrs}`;
}

const seenWithStyle = { visibilityProperty: true };

/** @type {(element: Element) => boolean} */
const hasVisibleBox = element => Element.prototype.checkVisibility.call(element, seenWithStyle);

/**
 * Whether an element is rendered, with a box of its own or through another's.
 * @param {Element} element
 */
function isDrawn(element) {
  const holder = is(element, 'select :is(option, optgroup)') ? Element.prototype.closest.call(element, 'select') : closest(element, at => styleOf(at).display !== 'contents');
  return is(element, 'map area') || (holder !== null && hasVisibleBox(holder));
}

/**
 * Whether a label is all that a person sees of its box, radio or file button.
 * @param {Element} label
 * @param {Element} control
 */
function standsInFor(label, control) {
  if (!is(control, 'input:is([type=checkbox], [type=radio], [type=file])') || labelsOf(control).find(hasVisibleBox) !== label) return false;
  if (!hasVisibleBox(control)) return true;
  const box = rectOf(control);
  return box.width <= 1 || box.height <= 1 || box.right + scrollX < 0 || box.bottom + scrollY < -500 + Math.min(0, rectOf(label).top + scrollY);
}
