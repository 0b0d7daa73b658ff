// Which fields are secret. Their values never leave the page.

const secretMask = '[value redacted]';

/** The caller's selectors, joined. */
let secretSelector = '';

/** Input types that hold nothing a person typed. */
const valuelessTypes = new Set(['button', 'checkbox', 'color', 'file', 'hidden', 'image', 'radio', 'range', 'reset', 'submit']);
const secretAutocomplete = /(^|\s)((current|new)-password|one-time-code|cc-(number|csc|exp(-month|-year)?))(\s|$)/i;

// These match a name, id or label in lower case, without accents, and with spaces between its words.
const secretWords = new RegExp([
  '\\b(cvv|cvc|csc|cvn|ccv|t?otp|2 fa|mfa)\\b|card ?(cvv|cvc|exp)',
  '(security|verification|authentication|authenticator|one ?time|two factor|sms|recovery|backup) ?(pass)?code',
  'card ?(num|no\\b|nr\\b|code|verification|security)|\\bcc ?(num|no\\b|exp|cvv|cvc|csc)|\\bdigit code',
  '(api|secret|private) ?key|client ?secret|access ?token',
  'kartennummer|prufnummer|numero de (la |l )?(carte|tarjeta)|numero do cartao|cryptogramme|codigo de seguridad|номер карты',
  '卡号|卡號|カード番号|セキュリティコード|安全码|验证码|驗證碼|認証コード|카드 ?번호|인증 ?번호',
].join('|'));
/** Words that also occur in the labels of harmless fields, such as "Name on credit card". */
const likelySecretWords = new RegExp([
  'pass ?(word|wd|code|phrase)|\\b(pwd?|pin)\\b|^pass$|(credit|debit) ?card',
  'passwort|kennwort|wachtwoord|mot de passe|contrasena|\\bsenha\\b|пароль|密码|密碼|パスワード|暗証番号|비밀번호',
].join('|'));
const harmlessWords = /\b(user ?name|name|e ?mail|search|hint|holder|type|brand|length|postal|zip|address)\b/;
const expiryWords = /\bexpir(y|ation|es)|\bexp ?(date|month|year|mm|yy)|^mm yy(yy)?$|valid thru/;

/** @type {WeakSet<Element>} */
const knownSecret = new WeakSet();
/**
 * The id, name, label and value of each masked field, by which its successor is known.
 * @type {Map<string, WeakRef<Element>>}
 */
const maskedTraits = new Map();
const maxMaskedTraits = 2000;
/**
 * The masked field that a parent last held, for successors that have no traits.
 * @type {WeakMap<Node, WeakRef<Element>>}
 */
const maskedPlaces = new WeakMap();

/** @param {MutationRecord[]} records */
function noteReveals(records) {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === 'password') knownSecret.add(/** @type {Element} */ (target));
  }
}

/** Sees a password that appears and is revealed between two reads. */
const revealObserver = new MutationObserver(noteReveals);
/** @type {WeakSet<Node>} */
const watchedForReveals = new WeakSet();

api.setSecretSelectors = (/** @type {string[]} */ selectors) => void (secretSelector = selectors.map(normalSelector).join());

/**
 * A selector as CSS would write it: closed, and without needless escapes.
 * @param {string} selector
 */
function normalSelector(selector) {
  const sheet = new CSSStyleSheet();
  sheet.insertRule('axdrive-unparsed {}');
  const rule = /** @type {CSSStyleRule} */ (sheet.cssRules[0]);
  rule.selectorText = selector;
  if (rule.selectorText === 'axdrive-unparsed') throw new Refusal(`${JSON.stringify(selector)} is not a valid CSS selector`);
  return rule.selectorText;
}

/** @type {(element: Element) => boolean} */
const holdsTypedValue = element =>
  element instanceof HTMLInputElement
    ? !valuelessTypes.has(element.type)
    : element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement || isEditingHost(element) || attr(element, 'role') === 'textbox';

/** @type {(element: Element) => boolean} */
const isChosenSecret = element => secretSelector !== '' && closest(element, at => is(at, secretSelector)) !== null;

/** @type {(style: CSSStyleDeclaration) => boolean} */
const masksText = style => {
  const security = /** @type {any} */ (style).webkitTextSecurity;
  return security !== 'none' && security !== '';
};

/**
 * Whether the text nodes of an element are secret: masked by CSS, or chosen by the caller.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style its computed style
 */
const showsSecretText = (element, style) => masksText(style) || isChosenSecret(element) || (secretEditors().length > 0 && secretEditors().some(editor => editor.contains(element)));

const secretEditors = perEpoch(() => secretFields().filter(field => holdsTypedValue(field) && !(field instanceof HTMLInputElement)));

/**
 * Whether a field's value, or any other element's text, must stay in the page.
 * @param {Element} element
 */
function isSecret(element) {
  if (!holdsTypedValue(element)) return showsSecretText(element, styleOf(element));
  return secretFieldSet().has(element) || knownSecret.has(element);
}

/** The document's secret fields, and the elements that the caller's selectors match. */
const secretFields = () => [...secretFieldSet()];

const fieldSelectors = ['input', 'textarea', 'select', '[contenteditable]', '[role=textbox]'];

/** All fields, and those whose markup says that they are secret. */
const markedFields = perVersion(() => {
  const fields = [...new Set(selectEverywhere(...fieldSelectors))].filter(holdsTypedValue);
  return { fields, called: new Set(fields.filter(field => !knownSecret.has(field) && isCalledSecret(field))) };
});

const secretFieldSet = perEpoch(() => {
  noteReveals(revealObserver.takeRecords());
  for (const root of treeRoots()) {
    if (!watchedForReveals.has(root)) revealObserver.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
    watchedForReveals.add(root);
  }
  const { fields, called } = markedFields();
  for (const field of fields) {
    if (is(field, 'input[type=password]') || masksText(styleOf(field))) rememberMasked(field);
  }
  const someLeft = new Set(maskedTraits.values()).values().some(hasLeft);
  for (const field of fields) {
    if (knownSecret.has(field)) continue;
    if (succeedsMasked(field, someLeft)) rememberMasked(field);
    else if (isChosenSecret(field) || called.has(field)) knownSecret.add(field);
  }
  markSplitCodes(fields);
  return new Set([...fields.filter(field => knownSecret.has(field)), ...(secretSelector ? selectEverywhere(secretSelector) : [])]);
});

/**
 * What a field's labels say. It cannot use names, which depend on what is secret.
 * @param {Element} field
 */
function captionsOf(field) {
  const own = field instanceof HTMLInputElement ? '' : (textContentOf(field) ?? '');
  const labels = [...labelsOf(field), ...labelledByOf(field)].map(label => (textContentOf(label) ?? '').replace(own, ''));
  return [attr(field, 'aria-label'), ...labels, attr(field, 'placeholder'), attr(field, 'title')].filter(says);
}

/** @param {Element} field */
function traitsOf(field) {
  const value = rawValueOf(field);
  const traits = { id: attr(field, 'id'), name: attr(field, 'name'), label: captionsOf(field)[0], value: value.length > 2 && value };
  return Object.entries(traits).filter(([, trait]) => trait).map(entry => entry.join(':'));
}

/** @param {Element} field */
function rememberMasked(field) {
  knownSecret.add(field);
  const ref = new WeakRef(field);
  for (const trait of traitsOf(field)) maskedTraits.set(trait, ref);
  for (const trait of maskedTraits.keys()) {
    if (maskedTraits.size <= maxMaskedTraits) break;
    maskedTraits.delete(trait);
  }
  maskedPlaces.set(parentNodeOf(field) ?? field, ref);
}

/** @type {(masked: WeakRef<Element> | undefined) => boolean} */
const hasLeft = masked => masked !== undefined && !masked.deref()?.checkVisibility({ visibilityProperty: true });

/**
 * Whether a field has taken the place of a masked one, as when a page reveals a password by swapping inputs.
 * @param {Element} field
 * @param {boolean} someLeft whether any of those with traits has left
 */
function succeedsMasked(field, someLeft) {
  if (!(field instanceof HTMLInputElement)) return false;
  if (someLeft && traitsOf(field).some(trait => hasLeft(maskedTraits.get(trait)))) return true;
  return hasLeft(maskedPlaces.get(parentNodeOf(field) ?? field)) && !attr(field, 'name') && !captionsOf(field).length;
}

/**
 * Every call judges every field again, nearly always by the same words.
 * @template T
 * @param {(text: string) => T} judge
 * @returns {(text: string) => T}
 */
function remembering(judge) {
  /** @type {Map<string, T>} */
  const seen = new Map();
  return text => {
    const start = text.slice(0, 200);
    if (seen.size >= 20_000) seen.clear();
    if (!seen.has(start)) seen.set(start, judge(start));
    return /** @type {T} */ (seen.get(start));
  };
}

const plainWords = remembering(text => text.replace(/(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])|(?<=[A-Z])(?=\d|[A-Z][a-z])/g, ' ')
  .normalize('NFD').replace(/[\u0300-\u036f]/g, '').normalize().toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ').trim());

/** @type {(field: Element) => string[]} */
const wordsAbout = field => [attr(field, 'name'), attr(field, 'id'), ...captionsOf(field)].filter(says).map(plainWords);

/** @type {(words: string) => boolean} */
const soundsSecret = remembering(words => secretWords.test(words) || ((likelySecretWords.test(words) || expiryWords.test(words)) && !harmlessWords.test(words)));

/** @param {Element} field */
function isCalledSecret(field) {
  if (secretAutocomplete.test(attr(field, 'autocomplete') ?? '')) return true;
  if (field instanceof HTMLInputElement && !/^(text|tel|number|month)$/.test(field.type)) return false;
  const about = wordsAbout(field);
  if (field instanceof HTMLSelectElement) return about.some(words => expiryWords.test(words));
  // A caption that is only near the field counts where it has no label.
  if (!captionsOf(field).length && !about.some(words => harmlessWords.test(words))) about.push(plainWords(textBefore(field)));
  return about.some(soundsSecret);
}

/**
 * The short text that comes right before a field or its wrapper.
 * @param {Element} field
 */
function textBefore(field) {
  /** @type {Node | null} */
  let node = field;
  for (let steps = 0; node && steps < 6; steps++) {
    /** @type {Node | null} */
    const before = previousSiblingOfNode(node);
    node = before ?? parentNodeOf(node);
    if (before instanceof Element && (holdsTypedValue(before) || selectIn(before, 'input, select, textarea').length || is(before, 'a, button, script, style'))) break;
    const text = before instanceof Comment ? '' : before && textContentOf(before)?.trim();
    if (text) return text.length <= 40 ? text : '';
  }
  return '';
}

const previousSiblingOfNode = getter(Node.prototype, 'previousSibling');

/**
 * A code or card number is often spread over a row of small boxes, of which at most one says so.
 * @param {Element[]} fields
 */
function markSplitCodes(fields) {
  const boxes = fields.filter(field => field instanceof HTMLInputElement && field.maxLength > 0 && field.maxLength <= 4);
  /** @type {Map<Element, number>} */
  const held = new Map();
  for (const box of boxes) {
    for (let at = parentOf(box), levels = 0; at && levels < 4; at = parentOf(at), levels++) held.set(at, (held.get(at) ?? 0) + 1);
  }
  for (const [parent, members] of Map.groupBy(boxes, box => closest(box, at => (held.get(at) ?? 0) >= 4))) {
    if (!parent || members.length < 4 || new Set(members.map(box => attr(box, 'maxlength'))).size > 1) continue;
    const group = closest(parent, at => is(at, 'fieldset, [role=group]'));
    const legend = group && childByTag(group, 'legend');
    const about = group ? [...wordsAbout(group), plainWords((legend && textContentOf(legend)) ?? '')] : [];
    const digits = members.length <= 8 && members.every(box => is(box, '[maxlength="1"]:is([inputmode=numeric], [type=tel], [type=number])'));
    if (digits || about.some(soundsSecret) || members.some(box => knownSecret.has(box))) members.forEach(box => knownSecret.add(box));
  }
}

/**
 * A field's value, secret or not. It must not be returned to Go.
 * @param {Element} field
 */
function rawValueOf(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(option => option.label).join(', ');
  return (field instanceof HTMLElement ? renderedTextOf(field) : (textContentOf(field) ?? '')).trim();
}

const renderedTextOf = getter(HTMLElement.prototype, 'innerText');

/**
 * A field's value as it may be shown. A select gives the labels of its choices, and a hidden input nothing.
 * @param {Element} field
 */
function safeValueOf(field) {
  if (field instanceof HTMLInputElement && field.type === 'hidden') return '';
  const value = rawValueOf(field);
  return value && (isSecret(field) ? secretMask : scrub(value));
}

const valueCopyName = /value|^data-(.*-)?(val|last|prev(ious)?|old|orig(inal)?|initial|default|raw|real|full|(un)?masked|text|copy|clipboard|key|token|secret|password|code|digit|number)$/;

/**
 * An attribute's value as it may be shown.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function safeAttributeOf(element, name, value) {
  if (!value) return value;
  // A frame's markup has fields of its own, which only its document can judge.
  if (name === 'srcdoc') return secretMask;
  if (name === 'content' && /token|csrf|xsrf|secret/i.test(attr(element, 'name') ?? '')) return secretMask;
  if (name === 'value' && is(element, 'input[type=hidden]')) return secretMask;
  // Pages copy a value into such attributes, where it may be out of date, or too short to scrub.
  if (valueCopyName.test(name) && (secretFieldSet().has(element) || isChosenSecret(element))) return secretMask;
  return scrub(value);
}
