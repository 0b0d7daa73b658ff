// What only the page can see coming: a secret being typed, and a download that a link starts.

/**
 * Every value that was typed into a secret field, since pages empty a field once they have used it.
 * @type {Set<string>}
 */
const typedSecrets = new Set();
const maxTypedSecrets = 200;
let witnessing = false;

/** Tells Go that something happened, and never what was typed. */
const tellGo = (/** @type {string} */ what) => /** @type {any} */ (globalThis).axdriveWitness?.(what);

/**
 * The ways in which a page may write a secret into a log or a message.
 * @param {string} secret
 */
function spellingsOf(secret) {
  const value = secret.toWellFormed(), json = JSON.stringify(value).slice(1, -1);
  const asForm = (/** @type {string} */ text) => new URLSearchParams({ v: text }).toString().slice(2);
  return [value, json, asForm(value), asForm(json), encodeURI(value), encodeURIComponent(value)];
}

/**
 * Just enough of secrets for Go to rule them out of most texts; see witness_hints.go in package browser.
 * @param {string[]} secrets
 */
const hintsOf = secrets => [...new Set(secrets.filter(secretSource).flatMap(spellingsOf).map(spelling => {
  const start = spelling.replace(/[^a-zA-Z\d]/g, '').slice(0, 6);
  const fnv = [...start].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 2166136261);
  return start.length < 3 ? 'any' : `${start.length}:${fnv >>> 16}`;
}))].join(' ');

/** @param {Event} event */
function noteTyping(event) {
  const [field] = event.composedPath();
  if (!(field instanceof Element) || !holdsTypedValue(field) || field instanceof HTMLSelectElement) return;
  if (!(is(field, '[type=password]') || knownSecret.has(field) || isChosenSecret(field) || isCalledSecret(field))) return;
  typedSecrets.add(rawValueOf(field));
  if (typedSecrets.size > maxTypedSecrets) typedSecrets.delete([...typedSecrets][0]);
  tellGo(`secret ${hintsOf([rawValueOf(field)])}`);
}

/** Starts to listen, and answers the hints of passwords that were filled in before that. */
api.witness = () => {
  if (witnessing) return '';
  witnessing = true;
  addEventListener('input', noteTyping, { capture: true, passive: true });
  /** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {{downloadRequest: string | null}} */ event) => {
    if (event.downloadRequest !== null) tellGo('download');
  });
  const filled = [...selectIn(document, 'input[type=password]')].map(rawValueOf).filter(Boolean);
  filled.forEach(value => typedSecrets.add(value));
  return hintsOf(filled);
};

/**
 * The stretches of a text that spell a value of this document's secret fields.
 * They tell Go nothing that it did not send.
 */
api.secretStretchesIn = (/** @type {string} */ text) => {
  const pattern = patternOfSecrets([...secretValues(), ...typedSecrets].flatMap(spellingsOf));
  return pattern ? [...new Set(text.match(pattern))].filter(found => found !== secretMask) : [];
};
