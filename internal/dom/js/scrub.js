// Secrets' values where they show up outside their fields: in text, and on the screen.

/**
 * The source of a pattern that matches text, however it is spaced.
 * @param {string} text
 */
const literalSource = text => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+');

/** How much of a secret a pattern spells out. */
const maxSpelled = 1000;

/**
 * The source of a pattern for a secret of any length. A long one runs from its start to its end,
 * or as far as it could if its end was cut off.
 * @param {string} value
 */
function copySource(value) {
  if (value.length <= maxSpelled) return literalSource(value);
  const [start, end] = [value.slice(0, maxSpelled / 2), value.slice(-maxSpelled / 2)].map(literalSource);
  return `${start}(?:[^\\0]{0,${2 * value.length}}?${end}|[^\\0]{0,${value.length - maxSpelled / 2}})`;
}

/**
 * The source of a pattern for one secret, or '' if it is too short to tell from ordinary text.
 * The lengths are those of package redact.
 * @param {string} secret
 */
function secretSource(secret) {
  const value = secret.trim().toWellFormed();
  const digits = value.length <= maxSpelled && /^[\d\s/-]+$/.test(value) ? value.replace(/\D/g, '') : '';
  const length = (digits || value).length;
  if (length < 3) return '';
  let source = [...new Set([value, encodeURIComponent(value)])].map(copySource).join('|');
  // A preview spaces a long number in its own way, and may give each group an element.
  if (digits.length >= 6) source += `|${[...digits].join('[\\s-]*')}`;
  else if (digits && digits !== value) source += `|${value.split(/\D+/).join('\\s*[/-]\\s*')}`;
  if (digits.length >= 12) source += `|^\\s*(?:${digits.match(/\d{4}/g)?.join('|')})\\s*$`;
  return length >= 5 ? source : `(?<![\\w\\u00c0-\\u2e7f]|\\d[.,])(?:${source})(?![\\w\\u00c0-\\u2e7f]|[.,]\\d)`;
}

/**
 * Matches any of the secrets, and the mask so that it is left whole. It is null if there are none.
 * @param {string[]} secrets
 */
function patternOfSecrets(secrets) {
  const sources = [...new Set(secrets)].sort((a, b) => b.length - a.length).map(secretSource).filter(Boolean);
  return sources.length ? new RegExp(`\\[value redacted\\]|${sources.join('|')}`, 'g') : null;
}

/**
 * The values to scrub. A select's choice and a year of expiry are not among them: they would go
 * missing from a list of options or from a date, which tells them as well as printing does.
 */
const secretValues = () => secretFields().flatMap(field => {
  if (field instanceof HTMLSelectElement) return [];
  const value = rawValueOf(field);
  const isYear = /^20\d\d$/.test(value) && /exp|year/i.test(`${attr(field, 'autocomplete')} ${wordsAbout(field)}`);
  return isYear ? [] : [value];
});

const secretPattern = perEpoch(() => patternOfSecrets(secretValues()));

/**
 * Text without the current values of this document's secret fields.
 * @param {string} text
 */
function scrub(text) {
  const pattern = secretPattern();
  return pattern ? text.replace(pattern, secretMask) : text;
}

/**
 * The parts of rendered text nodes that a pattern matches, also where a match runs across elements.
 * @param {RegExp} pattern
 * @returns {Generator<{node: Text, from: number, to: number}>}
 */
function* secretStretches(pattern) {
  const { nodes, starts, text } = pageFlow() ?? { nodes: [], starts: [], text: '' };
  let first = 0;
  for (const { 0: found, index } of text.matchAll(pattern)) {
    while (starts[first + 1] <= index) first++;
    for (let i = first; found !== secretMask && starts[i] < index + found.length; i++) {
      const from = Math.max(0, index - starts[i]);
      const to = Math.min(nodes[i].length, index + found.length - starts[i]);
      if (from < to) yield { node: nodes[i], from, to };
    }
  }
}

/** @type {(text: string) => string} */
const bareText = text => text.replace(/[\s/-]+/g, '').toLowerCase();

const bareDocument = perVersion(() => bareText(textContentOf(document.documentElement) ?? ''));

/**
 * False only if no text of the document is any of the secrets. It is far cheaper than finding out where.
 * @param {string[]} secrets
 */
function mayShow(secrets) {
  const all = bareDocument();
  const forms = (/** @type {string} */ secret) => [secret, encodeURIComponent(secret), ...(/^\d{12,}$/.test(bareText(secret)) ? bareText(secret).match(/\d{4}/g) ?? [] : [])];
  return treeRoots().length > 1 || secrets.filter(secretSource).some(secret => forms(secret.trim().toWellFormed()).some(form => all.includes(bareText(form.slice(0, maxSpelled / 2)))));
}

const shownFields = perVersion(() => selectEverywhere('input:not([type=hidden])', 'textarea', 'select'));

/** @type {(field: Element) => string} */
const shownValueOf = field => rawValueOf(field) || (attr(field, 'placeholder') ?? '');

/** What the document shows, for Go to look for the caller's secrets in. */
api.shownText = () => scrub([pageFlow()?.text, ...shownFields().filter(field => !isSecret(field)).map(shownValueOf)].join('\n'));

/**
 * The boxes, in the viewport's coordinates, that show a secret field's value or one of the
 * literals. Go passes only those that it found in shownText.
 */
api.secretBoxes = (/** @type {string[] | null} */ literals) => {
  const showing = secretFields().filter(field => rawValueOf(field) || !holdsTypedValue(field));
  const secrets = [...secretValues(), ...(literals ?? [])], pattern = patternOfSecrets(secrets);
  const range = new Range();
  /** @type {DOMRect[]} */
  const rects = [];
  if (pattern) {
    showing.push(...shownFields().filter(field => shownValueOf(field).search(pattern) >= 0));
    for (const { node, from, to } of mayShow(secrets) ? secretStretches(pattern) : []) {
      range.setStart(node, from);
      range.setEnd(node, to);
      rects.push(...range.getClientRects());
    }
  }
  for (const element of new Set(showing)) {
    if (styleOf(element).visibility === 'visible') rects.push(rectOf(element));
    if (holdsTypedValue(element)) continue;
    // Content can lie outside its element's box.
    range.selectNodeContents(element);
    rects.push(range.getBoundingClientRect());
  }
  return rects.filter(rect => rect.width && rect.height).map(plainArea);
};
