// A document's text and markup, and the details of its elements.

/**
 * Text that is split where child frames belong.
 * @param {string} text with \0 for each frame
 * @param {Element[]} owners
 * @param {boolean} cut
 */
const contentAround = (text, owners, cut) => ({
  items: text.toWellFormed().split('\0'),
  frames: owners.map((owner, i) => ({ id: frameIds.get(owner), at: i + 1 })),
  cut,
  title: scrub(document.title),
  url: scrub(location.href),
});

/** What a reader wants first: an open modal, then the main content. */
function leadingParts() {
  const shown = (/** @type {string} */ selector) => selectEverywhere(selector).filter(isOnShow);
  const articles = shown('article:not(article *)');
  const main = shown('main, [role=main]')[0] ?? (articles.length === 1 ? articles[0] : undefined);
  const parts = [...shown('dialog:modal, [aria-modal=true]'), ...(main ? [main] : [])];
  return [...new Set(parts)];
}

api.pageText = (/** @type {number} */ id) => {
  const root = id ? elementOf(id) : document.documentElement;
  const first = id ? [] : leadingParts();
  const flows = [...first, ...(root ? [root] : [])].map(part => flowOf(part, { values: true, omit: first }));
  return contentAround(flows.map(readableText).filter(Boolean).join('\n\n'), flows.flatMap(flow => flow.frames), flows.some(flow => flow.cut));
};

const voidTags = new Set(['area', 'base', 'br', 'col', 'embed', 'hr', 'img', 'input', 'link', 'meta', 'source', 'track', 'wbr']);
/** Their content is code or unparsed markup, in which no field can be recognised. */
const opaqueTags = new Set(['iframe', 'noembed', 'noframes', 'noscript', 'script', 'style', 'template']);
/** @type {Record<string, string>} */
const markupEscapes = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\0': '' };
const attributeListOf = getter(Element.prototype, 'attributes');

/** @type {(text: string) => string} */
const escapeMarkup = text => text.replace(/[&<>\0]/g, found => markupEscapes[found]); // oxlint-disable-line no-control-regex

/**
 * An element's attributes as they may be shown.
 * @param {Element} element
 * @returns {[string, string][]}
 */
function safeAttributesOf(element) {
  const hidesChoice = isSecretOption(element);
  return pageAttributesOf(element)
    .filter(({ name }) => !(hidesChoice && name.includes('selected')))
    .map(({ name, value }) => [name, safeAttributeOf(element, name, value).replace(/^(data:[^,]*;base64,).{64,}/s, '$1…')]);
}

/** The text of each node that holds part of a secret, without that part. */
function redactedNodes() {
  /** @type {Map<Text, string>} */
  const texts = new Map();
  const pattern = secretPattern();
  for (const { node, from, to } of pattern ? [...secretStretches(pattern)].reverse() : []) {
    const text = texts.get(node) ?? node.data;
    texts.set(node, text.slice(0, from) + secretMask + text.slice(to));
  }
  return texts;
}

api.pageHTML = (/** @type {number} */ id) => {
  const root = id ? elementOf(id) : document.documentElement;
  const redacted = redactedNodes();
  const owners = [];
  let html = '';
  /** @type {(Node | string)[]} */
  const stack = root ? [root] : [];
  /** @type {(parent: Node, close: string) => void} */
  const descend = (parent, close) => {
    const children = [];
    for (let child = firstChildOf(parent); child; child = nextSiblingOf(child)) children.push(child);
    stack.push(close);
    for (const child of children.reverse()) stack.push(child);
  };
  for (let node; html.length <= maxContentLength && (node = stack.pop()); ) {
    if (typeof node === 'string') {
      html += node;
    } else if (node instanceof Text) {
      const parent = parentOf(node);
      const secret = parent && says(node.data) && !(isSecretOption(parent) && !isChosenSecret(parent)) && showsSecretText(parent, styleOf(parent));
      html += secret ? secretMask : escapeMarkup(scrub(redacted.get(node) ?? node.data));
    } else if (node instanceof ShadowRoot) {
      html += `<template shadowrootmode="${node.mode}">`;
      descend(node, '</template>');
    } else if (node instanceof Element && !overlayParts.has(node)) {
      const tag = tagOf(node);
      html += `<${tag}${safeAttributesOf(node).map(([name, value]) => ` ${name}="${escapeMarkup(value).replaceAll('"', '&quot;')}"`).join('')}>`;
      if (frameIds.has(node)) {
        owners.push(node);
        html += '\0';
      }
      if (opaqueTags.has(tag)) html += `</${tag}>`;
      else if (!voidTags.has(tag)) descend(node, `</${tag}>`);
      const shadow = shadowOf(node);
      if (shadow) stack.push(shadow);
    }
  }
  return contentAround(html, owners, stack.length > 0);
};

api.details = (/** @type {number} */ id) => {
  const element = elementOf(id);
  const { x, y, width, height } = rectOf(element);
  const choices = element instanceof HTMLSelectElement && !isChosenSecret(element) ? [...element.options].map(option => scrub(option.label)) : [];
  const attributes = Object.fromEntries(safeAttributesOf(element));
  return { tag: tagOf(element), attributes, box: { x, y, width, height }, secret: isSecret(element), choices };
};

/** Enough of an element's text for Go to scrub before it shortens it. */
api.leadingText = (/** @type {number} */ id) =>
  oneLine(readableText(flowOf(elementOf(id), { limit: 5000 })).replaceAll('\0', '')).slice(0, 10_000).toWellFormed();
