// What only the page can see coming: a secret being typed or put into the address, and a download that a link starts.

/**
 * Every value that was typed into a secret field, the latest last, since pages empty a field once they have used it.
 * @type {Set<string>}
 */
const typedSecrets = new Set();
const maxTypedSecrets = 200;
let witnessing = false;

/** Tells Go that something happened, and no secret that Go is not about to see anyway. */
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
  typedSecrets.delete(rawValueOf(field));
  typedSecrets.add(rawValueOf(field));
  if (typedSecrets.size > maxTypedSecrets) typedSecrets.delete([...typedSecrets][0]);
  tellGo(`secret ${hintsOf([rawValueOf(field)])}`);
}

/**
 * The stretches of a text that spell any of the secrets. Each part of an address has its own
 * characters to escape, so the text is searched decoded too.
 * @param {string} text
 * @param {string[]} secrets
 */
function stretchesSpelling(text, secrets) {
  const pattern = patternOfSecrets(secrets.flatMap(spellingsOf));
  if (!pattern) return [];
  const decoded = [text, text.replaceAll('+', '%2B')].map(form => new URLSearchParams(`v=${form.replaceAll('&', '%26')}`).get('v'));
  return [...new Set([text, ...decoded].join('\0').match(pattern))].filter(found => found !== secretMask);
}

/**
 * Names the typed secrets in the next address, since the page that knows them may then be gone.
 * @param {{isTrusted: boolean, downloadRequest: string | null, destination: {url: string}}} event
 */
function noteNavigation({ isTrusted, downloadRequest, destination }) {
  if (!isTrusted) return;
  if (downloadRequest !== null) tellGo('download');
  // The start of a password, as it stood for one key, may well be a word of the address.
  const finished = [...typedSecrets].filter((value, i, all) => !all[i + 1]?.startsWith(value));
  for (const found of finished.length ? stretchesSpelling(destination.url, [...finished, ...secretValues()]) : []) tellGo(`address ${found}`);
}

/** Starts to listen, and answers the hints of passwords that were filled in before that. */
api.witness = () => {
  if (witnessing) return '';
  witnessing = true;
  addEventListener('input', noteTyping, { capture: true, passive: true });
  /** @type {any} */ (window).navigation?.addEventListener('navigate', noteNavigation);
  const filled = [...selectIn(document, 'input[type=password]')].map(rawValueOf).filter(Boolean);
  filled.forEach(value => typedSecrets.add(value));
  return hintsOf(filled);
};

/**
 * The stretches of a text that spell a value of this document's secret fields.
 * They tell Go nothing that it did not send.
 */
api.secretStretchesIn = (/** @type {string} */ text) => stretchesSpelling(text, [...secretValues(), ...typedSecrets]);
