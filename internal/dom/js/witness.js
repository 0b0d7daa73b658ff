// What only the page can see coming: a secret being typed, and a download that a link starts.

/**
 * Every value that was typed into a secret field, since pages empty a field once they have used it.
 * @type {Set<string>}
 */
const typedSecrets = new Set();
const maxTypedSecrets = 200;
let witnessing = false;

/** Tells Go that something happened, and never what was typed. */
const tellGo = (/** @type {'secret' | 'download'} */ what) => /** @type {any} */ (globalThis).axdriveWitness?.(what);

/** @param {Event} event */
function noteTyping(event) {
  const [field] = event.composedPath();
  if (!(field instanceof Element) || !holdsTypedValue(field) || field instanceof HTMLSelectElement) return;
  if (!(is(field, '[type=password]') || knownSecret.has(field) || isChosenSecret(field) || isCalledSecret(field))) return;
  typedSecrets.add(rawValueOf(field));
  if (typedSecrets.size > maxTypedSecrets) typedSecrets.delete([...typedSecrets][0]);
  tellGo('secret');
}

/** Starts to listen, and says whether a password was filled in before that. */
api.witness = () => {
  if (witnessing) return false;
  witnessing = true;
  addEventListener('input', noteTyping, { capture: true, passive: true });
  /** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {{downloadRequest: string | null}} */ event) => {
    if (event.downloadRequest !== null) tellGo('download');
  });
  const filled = [...selectIn(document, 'input[type=password]')].map(rawValueOf).filter(Boolean);
  filled.forEach(value => typedSecrets.add(value));
  return filled.length > 0;
};

/**
 * The stretches of a text that spell a value of this document's secret fields.
 * They tell Go nothing that it did not send.
 */
api.secretStretchesIn = (/** @type {string} */ text) => {
  const values = [...new Set([...secretValues(), ...typedSecrets])].map(value => value.toWellFormed());
  const asJSON = (/** @type {string} */ value) => JSON.stringify(value).slice(1, -1);
  const asForm = (/** @type {string} */ value) => new URLSearchParams({ v: value }).toString().slice(2);
  const pattern = patternOfSecrets(values.flatMap(value => [value, asJSON(value), asForm(value), asForm(asJSON(value)), encodeURI(value)]));
  return pattern ? [...new Set(text.match(pattern))].filter(found => found !== secretMask) : [];
};
