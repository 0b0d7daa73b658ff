// Getting a form field ready for input, and reading back what it holds.

const setByValue = /^(date|time|datetime-local|month|week|range|color)$/;
const ariaToggle = '[role=checkbox], [role=switch], [role=radio], [role=menuitemcheckbox], [role=menuitemradio], [aria-checked], [aria-pressed]';

/**
 * How an element takes a value, or '' if it takes none.
 * @param {Element} element
 */
function fieldKind(element) {
  if (element instanceof HTMLSelectElement) return 'select';
  if (element instanceof HTMLOptionElement) return 'option';
  if (element instanceof HTMLTextAreaElement) return 'text';
  if (element instanceof HTMLInputElement) {
    if (/^(checkbox|radio)$/.test(element.type)) return 'toggle';
    if (/^(button|submit|reset|image|hidden)$/.test(element.type)) return '';
    return element.type === 'file' ? 'file' : setByValue.test(element.type) ? 'value' : 'text';
  }
  if (element instanceof HTMLElement && (element.isContentEditable === true || ('editContext' in element && element.editContext))) return 'rich';
  if (is(element, ariaToggle)) return 'toggle';
  return is(element, '[role=listbox], [role=combobox], [role=radiogroup], [aria-haspopup=listbox]') ? 'list' : '';
}

/**
 * The field that an element stands for: itself, its control if it is a label, or the only one in it.
 * @param {Element} element
 */
function fieldFor(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (fieldKind(element)) return element;
  /** @type {Element[]} */
  const found = [];
  for (const queue = childrenOf(element); queue.length && found.length < 2; ) {
    const node = queue.pop();
    if (!(node instanceof Element)) continue;
    if (fieldKind(node)) found.push(node);
    else for (const child of childrenOf(node)) queue.push(child);
  }
  return found.length === 1 ? found[0] : element;
}

/** @param {Element} field */
function describeField(field) {
  const input = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field : null;
  const kind = fieldKind(field);
  const checked = field instanceof HTMLInputElement ? (field.indeterminate ? 'mixed' : String(field.checked)) : (attr(field, 'aria-checked') ?? attr(field, 'aria-pressed'));
  return {
    id: idOf(field), kind, type: input?.type ?? '', role: roleOf(field), checked: checked ?? 'false',
    secret: isSecret(field), disabled: refusesInput(field), expanded: attr(field, 'aria-expanded') === 'true',
    readOnly: (kind !== 'toggle' && !!input?.readOnly) || attr(field, 'aria-readonly') === 'true',
    maxLength: input && input.maxLength >= 0 ? input.maxLength : 0,
  };
}

api.field = (/** @type {number} */ id) => {
  const field = fieldFor(elementOf(id));
  heldBefore.set(field, { text: fieldText(field), around: textAround(field) });
  return describeField(field);
};

/** @param {Element} field */
function hasFocusIn(field) {
  const focused = focusedElement();
  return !!focused && (focused === field || (fieldKind(focused) === 'rich' && rendersInside(field, focused)));
}

/**
 * The row of like boxes that an input is one of, as for the digits of a code. It may be empty.
 * @param {Element | null} box
 */
function rowOf(box) {
  if (!(box instanceof HTMLInputElement)) return [];
  for (let level = 0, group = parentOf(box); group && level < 3; level++, group = parentOf(group)) {
    const boxes = /** @type {HTMLInputElement[]} */ ([...Element.prototype.querySelectorAll.call(group, 'input')]).filter(input => input.type === box.type);
    if (boxes.length < 4) continue;
    const narrow = box.offsetWidth < 80;
    const alike = (/** @type {HTMLInputElement} */ other) =>
      Math.abs(other.offsetWidth - box.offsetWidth) < 3 && other.placeholder === box.placeholder && (narrow || !other.labels?.length);
    return boxes.length <= 12 && boxes.every(alike) ? boxes : [];
  }
  return [];
}

/**
 * Where keys go now. With `patient`, first gives a full box a moment to pass the focus on.
 */
api.focus = async (/** @type {boolean} */ patient) => {
  const isFull = (/** @type {Element | null} */ box) =>
    box instanceof HTMLInputElement && box.maxLength > 0 && box.value.length >= box.maxLength && box.selectionStart === box.selectionEnd;
  const holdsOneOfRow = (/** @type {Element} */ box) => box instanceof HTMLInputElement && box.maxLength < 0 && box.value.length === 1 && rowOf(box).length > 0;
  if (patient) {
    const box = focusedElement();
    await nextTask();
    if (box && box !== stuckBox && (isFull(box) || holdsOneOfRow(box))) {
      for (let frames = 0; frames < 12 && focusedElement() === box; frames++) await nextFrame();
      if (focusedElement() === box) stuckBox = box;
    }
  }
  const focused = focusedElement();
  if (!focused || (focused === document.body && !fieldKind(focused))) return null;
  return {
    ...describeField(focused), ...placeOf(focused), full: isFull(focused),
    room: focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement ? focused.maxLength - focused.value.length : 0,
    small: focused instanceof HTMLInputElement && (focused.offsetWidth < 120 || (focused.maxLength > 0 && focused.maxLength <= 12) || rowOf(focused).length > 0),
  };
};

/**
 * A full box that kept the focus, which need not be waited for again.
 * @type {Element | null}
 */
let stuckBox = null;

/**
 * Focuses a field, selects all of it and guards it. `thief` is what has the focus instead, and
 * `whole` says that the field is all of an editor.
 */
api.beginEdit = async (/** @type {number} */ id) => {
  const wanted = guardWanted();
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const host = fieldKind(field) === 'rich' ? closest(field, at => !(/** @type {HTMLElement | null} */ (parentOf(at))?.isContentEditable)) : field;
  // Focus handlers move the caret, or the focus, and often do so a task later. Some do so only once.
  for (let tries = 0; tries < 2 && !(tries && hasFocusIn(field)); tries++) {
    /** @type {HTMLElement} */ (host ?? field).focus({ preventScroll: true });
    await nextTask();
    if (!isAttached(field)) throw new Gone();
  }
  if (!hasFocusIn(field)) return { thief: idOf(focusedElement() ?? document.documentElement) };
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else {
    getSelection()?.selectAllChildren(field);
    await nextTask(); // editors learn of the selection from an event
  }
  if (wanted()) guardText(field);
  return { whole: fieldKind(field) === 'rich' && host === field };
};

/** @type {(field: Element) => string} */
const fieldText = field => (fieldKind(field) === 'rich' ? editedText(/** @type {HTMLElement} */ (field)) : (/** @type {HTMLInputElement} */ (field).value ?? ''));

/**
 * What a field, and the text around it, held before it was edited.
 * @type {WeakMap<Element, {text: string, around: string}>}
 */
const heldBefore = new WeakMap();

/** The text of the few boxes around a field. @param {Element} field */
function textAround(field) {
  let box = field;
  for (let level = 0; level < 3; level++) box = parentOf(box) ?? box;
  return textContentOf(box) ?? '';
}

/** Compares a field with what was put in, here in the page, so that a secret stays here. */
api.readBack = async (/** @type {number} */ id, /** @type {string} */ wanted) => {
  await nextTask();
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  const rich = fieldKind(field) === 'rich';
  const tidy = (/** @type {string} */ text) => (rich ? text.replace(/[\u200b\ufeff]/g, '').replace(/\s+/g, ' ').trim() : text.replace(/\r\n?/g, '\n'));
  const core = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  const [got, want] = [fieldText(field), wanted].map(tidy);
  const before = heldBefore.get(field);
  const [firstWord] = want.match(/[\p{L}\p{N}]+/u) ?? [];
  const mentions = (/** @type {string} */ text) => (firstWord ? text.split(firstWord).length : 0);
  return {
    same: got === want, empty: got === '' || (core(got) === '' && core(want) !== ''),
    partial: rich && got !== '' && want.includes(got) && !!closest(field, at => at !== pageScroller() && scrollsAlong(at, true)),
    cut: got !== '' && want.startsWith(got),
    reformatted: core(want) !== '' && core(got).includes(core(want)),
    spread: got !== want && want !== '' && rowOf(field).map(box => box.value).join('') === want,
    // A tag box empties itself, and shows the text beside it.
    consumed: !rich && mentions(textAround(field)) > mentions(before?.around ?? ''),
    unchanged: !!before && got === tidy(before.text),
    value: isSecret(field) ? safeValueOf(field) : scrub(got),
  };
};

/**
 * An editor's text, without the placeholder that it draws while it is empty.
 * @param {HTMLElement} editor
 */
function editedText(editor) {
  const fixed = [...editor.querySelectorAll('[contenteditable=false]')].map(part => part.textContent ?? '').join('');
  return fixed.trim() === editor.textContent?.trim() ? '' : editor.innerText;
}

/**
 * Pickers have no text to type, so they get their value as Chrome's own popups give it.
 * @param {HTMLElement} field
 */
function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @type {Record<string, string>} */
const valueFormats = {
  date: 'a real date such as 2027-03-04', time: 'a time such as 14:30', 'datetime-local': 'a date and time such as 2027-03-04T14:30',
  month: 'a month such as 2027-03', week: 'a week such as 2027-W09', color: 'a colour such as #3366ff', range: 'a number', number: 'a number such as 12.5',
};

/** Tries a value on a copy of an input, and returns it in its standard form. */
api.checkValue = (/** @type {number} */ id, /** @type {string} */ text) => {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  const copy = document.createElement('input'), value = text.trim();
  for (const name of ['type', 'min', 'max', 'step']) if (field.hasAttribute(name)) copy.setAttribute(name, attr(field, name) ?? '');
  copy.value = value;
  const numeric = value !== '' && Number.isFinite(Number(value));
  const wellFormed = field.type === 'color' ? /^#([\da-f]{3}){1,2}$/i.test(value) : field.type === 'range' ? numeric : copy.value !== '' || value === '';
  if (!wellFormed) throw new Refusal(`it takes ${valueFormats[field.type]}; nothing was changed`);
  const outside = field.type === 'range' ? Number(copy.value) !== Number(value) : field.type !== 'number' && (copy.validity.rangeOverflow || copy.validity.rangeUnderflow);
  if (outside) {
    const [min, max, step] = field.type === 'range' ? [field.min || 0, field.max || 100, ` in steps of ${field.step || 1}`] : [field.min || 'any', field.max || 'any', ''];
    throw new Refusal(`it takes values from ${JSON.stringify(min)} to ${JSON.stringify(max)}${step}; nothing was changed`);
  }
  return copy.value;
};

api.setValue = (/** @type {number} */ id, /** @type {string} */ value) => {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  field.focus({ preventScroll: true });
  field.value = value;
  announceChange(field);
};

/** @typedef {{text?: string, value?: string, label?: string, index?: number}} Choice */

/**
 * @param {HTMLSelectElement} select
 * @param {Choice} choice
 */
function optionFor(select, { text, value = text, label = text, index }) {
  const options = [...select.options];
  const fold = (/** @type {string | undefined} */ words) => words?.replace(/\s+/g, ' ').trim().toLowerCase();
  /** @type {((option: HTMLOptionElement) => boolean)[]} */
  const tests = [o => o.index === index, o => o.label === label, o => o.value === value, o => fold(o.label) === fold(label)];
  const matches = tests.map(test => options.filter(test)).find(found => found.length) ?? [];
  const list = (/** @type {HTMLOptionElement[]} */ some) =>
    some.slice(0, 12).map(o => `${JSON.stringify(o.label)} (value ${JSON.stringify(o.value)})`).join(', ') + (some.length > 12 ? ` and ${some.length - 12} more` : '');
  const asked = JSON.stringify(label ?? value ?? index);
  if (!matches.length) {
    const near = options.filter(o => label && fold(o.label)?.includes(fold(label) ?? ''));
    throw new Refusal(`it has no option ${asked}; it has ${list(near.length ? near : options) || 'none'}`);
  }
  if (matches.some(o => o.value !== matches[0].value)) throw new Refusal(`several options match ${asked}; give the value of one: ${list(matches)}`);
  const usable = matches.find(o => !is(o, ':disabled'));
  if (!usable) throw new Refusal(`the option ${asked} is disabled`);
  return usable;
}

/** Chooses options of a select, and returns their values. */
api.choose = (/** @type {number} */ id, /** @type {Choice[]} */ choices) => {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  if (!select.multiple && choices.length !== 1) throw new Refusal('it takes exactly one option');
  const chosen = new Set(choices.map(choice => optionFor(select, choice)));
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.has(option);
  else select.selectedIndex = [...chosen][0].index;
  const values = [...select.selectedOptions].map(option => option.value);
  announceChange(select);
  return values;
};

api.hasChosen = (/** @type {number} */ id, /** @type {string[]} */ values) =>
  JSON.stringify([.../** @type {HTMLSelectElement} */ (elementOf(id)).selectedOptions].map(option => option.value)) === JSON.stringify(values);

/** For an option that only Chrome's own popup draws: its select and its place there. */
api.menuOf = (/** @type {number} */ id) => {
  const option = elementOf(id);
  const select = option instanceof HTMLOptionElement && !drawnBoxes(option).length && option.closest('select');
  return select ? { id: idOf(select), index: option.index } : null;
};

/** Whether an option is in another list than the one that a combobox names as its own. */
api.isForeignOption = (/** @type {number} */ id, /** @type {number} */ optionId) => {
  const box = elementsById.get(id)?.deref();
  const lists = box ? `${attr(box, 'aria-controls')} ${attr(box, 'aria-owns')}`.split(/\s+/).flatMap(name => (isAttached(box) && rootOf(box).getElementById(name)) || []) : [];
  const option = elementOf(optionId);
  return lists.some(list => drawnBoxes(list).length) && !lists.some(list => rendersInside(option, list));
};

api.isUnchosen = (/** @type {number} */ id) => is(elementOf(id), '[aria-selected=false], [aria-checked=false], input:not(:checked)');

api.wouldUnchoose = (/** @type {number} */ id) => {
  const option = elementOf(id);
  return is(option, '[aria-selected=true], [aria-checked=true]') && !!closest(option, at => attr(at, 'aria-multiselectable') === 'true');
};
