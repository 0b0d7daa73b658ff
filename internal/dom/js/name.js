// Accessible names, from accname and HTML-AAM.

// Departure: `clickable` and `term` are named by what they show.
const contentNamedRoles = new Set(['button', 'cell', 'checkbox', 'clickable', 'columnheader', 'comment', 'gridcell', 'heading', 'link',
  'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'radio', 'row', 'rowheader', 'switch', 'tab', 'term', 'tooltip', 'treeitem']);
const rangeRoles = new Set(['meter', 'progressbar', 'scrollbar', 'slider', 'spinbutton']);
const captionTags = new Map([['fieldset', 'legend'], ['figure', 'figcaption'], ['table', 'caption'], ['svg', 'title']]);
/** Elements whose children are never text on the page. */
const textlessTags = new Set(['audio', 'datalist', 'desc', 'head', 'iframe', 'img', 'input', 'meter', 'noscript', 'progress', 'script', 'select',
  'style', 'template', 'textarea', 'title', 'video']);

// A name stops growing at these, so that no page can make one overflow the stack or take long.
const maxNameDepth = 200;
const maxNameNodes = 2000;

/**
 * The state of one name's computation.
 * @typedef {object} Naming
 * @property {Element} root the element being named
 * @property {Element} start the root, or the label being read for it
 * @property {Set<Element> | null} seen made only once a reference is followed
 * @property {boolean} referenced within an aria-labelledby
 * @property {number} depth
 * @property {number} nodes
 * @property {boolean} partial whether text that is shown was left out
 */

/** The latest name, since namedFromContent is asked right after nameOf. */
const lastName = perEpoch(() => ({ element: /** @type {Element | null} */ (null), role: '', name: '', fromContent: false }));

/** @type {(text: string) => string} */
const squeeze = text => (/^\s|[\t\n\f\r]| {2}|\s$/.test(text) ? text.replace(/[\t\n\f\r ]+/g, ' ').replace(/^ | $/g, '') : text);

/** @type {(text: string | null | undefined) => text is string} */
const says = text => Boolean(text) && /\S/.test(/** @type {string} */ (text));

/**
 * An element's accessible name, free of secrets.
 * @param {Element} element
 * @param {string} role
 */
function nameOf(element, role) {
  const last = lastName();
  if (last.element === element && last.role === role) return last.name;
  /** @type {Naming} */
  const naming = { root: element, start: element, seen: null, referenced: false, depth: 0, nodes: 0, partial: false };
  const tag = tagOf(element);
  let name = referencedName(element, naming) || givenName(element, tag, naming);
  let fromContent = false;
  if (!name && contentNamedRoles.has(role)) {
    name = contentName(element, tag, styleOf(element), naming);
    fromContent = says(name);
    if (!fromContent) name = '';
  }
  name ||= lastResortName(element, tag, role);
  last.element = element;
  last.role = role;
  last.fromContent = fromContent && !naming.partial;
  return (last.name = name && scrub(squeeze(name)));
}

/**
 * Whether the name came from the element's content, and holds all the text that it shows.
 * @param {Element} element
 * @param {string} role
 */
function namedFromContent(element, role) {
  nameOf(element, role);
  return lastName().fromContent;
}

/**
 * The text of one of a control's labels, as it would go into the control's name.
 * @param {Element} label
 * @param {Element} control
 */
const labelTextOf = (label, control) =>
  scrub(squeeze(readLabels([label], { root: control, start: control, seen: null, referenced: true, depth: 0, nodes: 0, partial: false })));

/**
 * @param {Element} element
 * @param {Naming} naming
 */
function referencedName(element, naming) {
  if (naming.referenced || attr(element, 'aria-labelledby') === null) return '';
  naming.referenced = true;
  const name = readLabels(labelledByOf(element), naming);
  naming.referenced = false;
  return name;
}

/**
 * @param {readonly Element[]} labels
 * @param {Naming} naming
 */
function readLabels(labels, naming) {
  if (!labels.length) return '';
  const { start } = naming;
  const seen = (naming.seen ??= new Set());
  let text = '';
  for (const label of labels) {
    if (seen.has(label) && !naming.referenced) continue;
    seen.add((naming.start = label));
    text += ` ${partName(label, styleOf(label), naming)}`;
  }
  naming.start = start;
  return says(text) ? text : '';
}

/**
 * The name from aria-label or from HTML's own ways to label.
 * @param {Element} element
 * @param {string} tag
 * @param {Naming} naming
 * @returns {string}
 */
function givenName(element, tag, naming) {
  const label = attr(element, 'aria-label');
  if (says(label) && tag !== 'slot') return label;
  switch (tag) {
    case 'input':
      return readLabels(labelsOf(element), naming) || (element instanceof HTMLInputElement ? inputButtonName(element) : '');
    case 'button': case 'meter': case 'output': case 'progress': case 'select': case 'textarea':
      return readLabels(labelsOf(element), naming);
    case 'img': case 'area':
      return attr(element, 'alt') ?? '';
    case 'option': case 'optgroup':
      return attr(element, 'label') ?? '';
    case 'fieldset': case 'figure': case 'table': case 'svg': {
      const caption = childByTag(element, captionTags.get(tag) ?? '');
      if (!caption) return '';
      return tag === 'svg' ? (textContentOf(caption) ?? '').trim() : readLabels([caption], naming);
    }
    default:
      if (element instanceof SVGElement) return childByTag(element, 'title')?.textContent.trim() ?? '';
      // A custom element may be a form control.
      return tag.includes('-') ? readLabels(labelsOf(element), naming) : '';
  }
}

/** @param {HTMLInputElement} input */
function inputButtonName(input) {
  switch (input.type) {
    case 'button': return input.value;
    case 'submit': return attr(input, 'value') ?? 'Submit';
    case 'reset': return attr(input, 'value') ?? 'Reset';
    case 'image': return input.alt || input.value || input.title || 'Submit';
    default: return '';
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} role
 */
function lastResortName(element, tag, role) {
  const title = attr(element, 'title');
  if (says(title)) return title;
  if (role !== 'textbox' && tag !== 'input' && tag !== 'textarea' && role !== 'searchbox' && role !== 'combobox') return '';
  return attr(element, 'placeholder') || attr(element, 'aria-placeholder') || (is(element, 'input[type=file]') ? 'Choose File' : '');
}

/**
 * Whether an element is hidden from everyone or from assistive technology.
 * @param {Element} element
 */
const isConcealed = element =>
  styleOf(element).visibility !== 'visible' ||
  closest(element, at => attr(at, 'aria-hidden') === 'true' || styleOf(at).display === 'none') !== null;

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Naming} naming
 * @returns {string}
 */
function partName(element, style, naming) {
  const tag = tagOf(element);
  if (tag === 'br') return ' ';
  let given = referencedName(element, naming);
  if (!given && element !== naming.root) {
    const value = embeddedValue(element, tag, style, naming);
    if (value !== null) return ` ${value} `;
  }
  if (tag === 'img' && attr(element, 'role') && roleOf(element) === 'generic') return '';
  given ||= givenName(element, tag, naming);
  if (given) {
    if (tag !== 'svg' && says(textContentOf(element))) naming.partial = true;
    return ` ${given} `;
  }
  const content = contentName(element, tag, style, naming);
  if (says(content)) return content;
  const title = tag === 'img' && attr(element, 'alt') === '' ? null : attr(element, 'title');
  return title ? ` ${title} ` : content;
}

/**
 * The value of a control that lies within a label, or null if the element is no such control.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {Naming} naming
 * @returns {string | null}
 */
function embeddedValue(element, tag, style, naming) {
  if (tag !== 'input' && tag !== 'select' && tag !== 'textarea' && attr(element, 'role') === null && !isEditingHost(element)) return null;
  const role = roleOf(element);
  const isRange = rangeRoles.has(role);
  if (!isRange && role !== 'textbox' && role !== 'searchbox' && role !== 'combobox' && role !== 'listbox') return null;
  // Departure: a secret adds nothing, so that the name neither tells it nor changes with it.
  if (isSecret(element)) return '';
  if (isRange) return attr(element, 'aria-valuetext') ?? attr(element, 'aria-valuenow') ?? (tag === 'input' ? rawValueOf(element) : '');
  if (tag === 'input' || tag === 'select' || tag === 'textarea') return rawValueOf(element);
  if (role !== 'listbox') return contentName(element, tag, style, naming);
  return [...selectIn(element, '[aria-selected=true]')].map(option => contentName(option, tagOf(option), styleOf(option), naming)).join(' ');
}

/**
 * The name from an element's children and generated text.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {Naming} naming
 * @returns {string}
 */
function contentName(element, tag, style, naming) {
  if (textlessTags.has(tag)) return '';
  if (naming.depth > maxNameDepth) {
    naming.partial = true;
    return '';
  }
  naming.depth++;
  // Only a descendant can be invisible here: what is asked for by name is read even if hidden.
  const visible = element === naming.start || style.visibility === 'visible' || isConcealed(naming.start);
  const closed = tag === 'details' && attr(element, 'open') === null;
  let text = '';
  for (const child of childrenOf(element)) {
    if (++naming.nodes > maxNameNodes) {
      naming.partial = true;
      break;
    }
    if (child instanceof Text) {
      if (!visible || closed) continue;
      const data = child.data;
      text += !says(data) ? data : showsSecretText(element, style) ? secretMask : transformText(data, style.textTransform);
    } else if (child instanceof Element && (!closed || tagOf(child) === 'summary')) {
      text += childName(child, naming);
    }
  }
  naming.depth--;
  return element instanceof HTMLElement && mayGenerateText(element) ? generatedText(element, '::before') + text + generatedText(element, '::after') : text;
}

/**
 * @param {Element} child
 * @param {Naming} naming
 */
function childName(child, naming) {
  if (naming.seen?.has(child) && !naming.referenced) return '';
  if (child === naming.root) return ' ';
  if (traitsOfTag(tagOf(child)) & tagTrait.shape && !firstChildOf(child) && attr(child, 'aria-label') === null) return '';
  const style = styleOf(child);
  const display = style.display;
  const ariaHidden = attr(child, 'aria-hidden') === 'true';
  // A hidden label is read whole.
  if ((display === 'none' || ariaHidden) && !(naming.start !== naming.root && isConcealed(naming.start))) {
    if (display !== 'none' && /[\p{L}\p{N}]/u.test(textContentOf(child) ?? '') && tagOf(child) !== 'svg') naming.partial = true;
    return '';
  }
  // A branch or a submenu has lines of its own, and would change its item's name by opening.
  if (display !== 'inline' && /^(group|menu)$/.test(attr(child, 'role') ?? '') && /^(tree|menu)item$/.test(attr(naming.root, 'role') ?? '')) {
    naming.partial = true;
    return '';
  }
  const invisible = style.visibility !== 'visible' && !isConcealed(naming.start);
  const text = invisible ? contentName(child, tagOf(child), style, naming) : partName(child, style, naming);
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/**
 * The name of a link or heading that is one text and nothing more, as most are. For any other it is ''.
 * @param {ElementFacts} facts
 */
function plainNameOf(facts) {
  const { element, style } = facts, children = facts.children(), [only] = children;
  if (facts.kinds & (attrKind.naming | attrKind.role) || children.length !== 1 || !(only instanceof TextFacts) || only.blank) return '';
  if (showsSecretText(element, style) || mayGenerateText(element)) return '';
  return scrub(transformText((only.squeezed ??= squeeze(only.text)), style.textTransform));
}
