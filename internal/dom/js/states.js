// The states of an element, as words.

/** Each ARIA state, and the word for each of its values that is worth saying. */
const ariaStates = Object.entries({
  'aria-checked': { true: 'checked', mixed: 'mixed' },
  'aria-selected': { true: 'selected' },
  'aria-expanded': { true: 'expanded', false: 'collapsed' },
  'aria-pressed': { true: 'pressed', mixed: 'mixed' },
  'aria-disabled': { true: 'disabled' },
  'aria-readonly': { true: 'readonly' },
  'aria-required': { true: 'required' },
  'aria-invalid': { true: 'invalid', grammar: 'invalid', spelling: 'invalid' },
  'aria-current': Object.fromEntries(['true', 'page', 'step', 'location', 'date', 'time'].map(value => [value, 'current'])),
  'aria-sort': { ascending: 'sorted-ascending', descending: 'sorted-descending', other: 'sorted' },
  'aria-haspopup': Object.fromEntries(['true', 'menu', 'listbox', 'tree', 'grid', 'dialog'].map(value => [value, 'haspopup'])),
  'aria-busy': { true: 'busy' },
}).map(([name, words]) => ({ name, words: new Map(Object.entries(words)) }));

// It takes active, is-active, tab--active and Tab_active__x1, but not inactive, not-active or disabled:opacity-50.
const classState = /(?:^|\s)(?!(?:[\w-]*[-_])?(?:not?|non|un|has|bg|text|border|hover|enter|leave)[-_]+(?:active|selected|unread|disabled))(?:[\w-]*[-_])?(active|selected|unread|disabled)(?:__\w+)?(?=\s|$)/g;

/**
 * The states that a class attribute tells of.
 * @param {string} classes
 */
const classStatesOf = classes => (/active|selected|unread|disabled/.test(classes) ? Array.from(classes.matchAll(classState), match => match[1]) : []);

/**
 * An element's states, with spaces between them.
 * @param {Element} element
 * @param {string} role
 * @param {number} kinds from attrKindsOf
 * @param {Element | null} focused
 */
function statesOf(element, role, kinds, focused) {
  const states = role === 'link' ? [] : nativeStatesOf(element);
  if (kinds & attrKind.aria) {
    const nativeBox = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
    for (const { name, words } of ariaStates) {
      const word = words.get(attr(element, name)?.toLowerCase() ?? '');
      if (word && !(nativeBox && name === 'aria-checked')) states.push(word);
    }
  }
  if (kinds & attrKind.classes) states.push(...classStatesOf(attr(element, 'class') ?? ''));
  if (kinds & attrKind.draggable && attr(element, 'draggable') === 'true') states.push('draggable');
  if (element === focused && !(element instanceof HTMLBodyElement) && role !== 'iframe') states.push('focused');
  return states.length > 1 ? [...new Set(states)].join(' ') : (states[0] ?? '');
}

/** @param {Element} element */
function isSecretChoice(element) {
  const select = element instanceof HTMLOptionElement && element.closest('select');
  return select ? isSecret(select) : false;
}

/** @param {Element} element */
function nativeStatesOf(element) {
  /** @type {string[]} */
  const states = [];
  const tag = tagOf(element);
  switch (tag) {
    case 'summary':
      return [is(element, 'details[open] > *') ? 'expanded' : 'collapsed'];
    case 'audio': case 'video':
      return is(element, 'audio, video') && /** @type {HTMLMediaElement} */ (element).paused === false ? ['playing'] : states;
    case 'input': case 'textarea': case 'select': case 'option': case 'optgroup': case 'button': case 'fieldset':
      break;
    default:
      return states;
  }
  if (element instanceof HTMLInputElement && element.indeterminate && element.type === 'checkbox') states.push('mixed');
  else if (is(element, ':checked') && !isSecretChoice(element)) states.push(tag === 'option' ? 'selected' : 'checked');
  if (is(element, ':disabled')) states.push('disabled');
  if (tag !== 'input' && tag !== 'textarea' && tag !== 'select') return states;
  const field = /** @type {HTMLInputElement} */ (element);
  if (field.readOnly) states.push('readonly');
  if (field.required) states.push('required');
  // An empty field that nobody has touched yet is not at fault.
  if (field.willValidate && !field.validity.valid && (!field.validity.valueMissing || is(field, ':user-invalid'))) states.push('invalid');
  return states;
}
