// An element's text as one string, laid out as it is rendered.

/**
 * Blocks end in \n, cells in \t, rows in \r, and \0 stands for a frame. White space that CSS keeps is swapped
 * for kinds that survive collapsing, one for one, so that offsets into nodes hold.
 * @typedef {object} Flow
 * @property {string} text not yet scrubbed
 * @property {Text[]} nodes
 * @property {number[]} starts where each of the nodes begins
 * @property {Map<Element, [number, number]>} spans where each element begins and ends
 * @property {Element[]} frames
 * @property {Element[]} unrendered the outermost elements that were left out as hidden
 * @property {boolean} cut
 */

/**
 * @typedef {object} FlowOptions
 * @property {boolean} [values] include what fields hold
 * @property {boolean} [searching] record spans, and include text that is only invisible
 * @property {Element[]} [omit]
 * @property {number} [limit] in place of maxContentLength
 */

/**
 * An element whose children are being read. Of the last three, -1 means that it has not been asked.
 * @typedef {{facts: ElementFacts, edge: string, start: number, children: (ElementFacts | TextFacts)[], next: number, shown: number, secret: number, keeps: number}} FlowLevel
 */

/** Reading stops, between nodes, after this many characters of a document. */
const maxContentLength = 8_000_000;

const edgesByDisplay = new Map([['inline', ''], ['contents', ''], ['ruby', ''], ['table-cell', '\t'], ['table-row', '\r']]);

/** @type {Record<string, string>} */
const keptSpaces = { ' ': '\u00a0', '\n': '\u2028', '\t': '\v', '\r': ' ', '\f': ' ', '\0': ' ' };

/**
 * @param {Element} root read even if it is itself not displayed
 * @param {FlowOptions} options
 * @returns {Flow}
 */
function flowOf(root, { values, searching, omit, limit = maxContentLength }) {
  /** @type {Flow} */
  const flow = { text: '', nodes: [], starts: [], spans: new Map(), frames: [], unrendered: [], cut: false };
  const readsInvisible = searching || styleOf(root).visibility !== 'visible' && root !== document.documentElement;

  /** @param {ElementFacts} facts */
  const enter = facts => {
    const { element, style, tag, traits } = facts;
    const display = style.display;
    if (element !== root && (display === 'none' || omit?.includes(element))) return void flow.unrendered.push(element);
    const edge = tag === 'br' ? '\n' : (edgesByDisplay.get(display) ?? (display.startsWith('inline') ? ' ' : '\n'));
    if (edge !== '\t') flow.text += edge;
    const level = { facts, edge, start: flow.text.length, children: facts.children(), next: 0, shown: -1, secret: -1, keeps: -1 };
    if ((traits & tagTrait.leaf || tag === 'object') && isShown(level)) flow.text += textOfLeaf(element);
    if (level.children.length && (textlessTags.has(tag) || (tag === 'details' && attr(element, 'open') === null) || (edge !== '' && style.contentVisibility === 'hidden'))) {
      const summary = tag === 'details' ? childByTag(element, 'summary') : null;
      const elements = level.children.filter(child => child instanceof ElementFacts);
      if (tag === 'select' || !textlessTags.has(tag)) {
        for (const child of elements) if (child.element !== summary) flow.unrendered.push(child.element);
      }
      level.children = elements.filter(child => child.element === summary);
    }
    open.push(level);
  };

  /** @param {FlowLevel} level */
  const isShown = level => (level.shown < 0 ? (level.shown = Number(readsInvisible || level.facts.style.visibility === 'visible')) : level.shown);

  /** @param {Element} element */
  const textOfLeaf = element => {
    if (frameIds.has(element)) return flow.frames.push(element) && '\n\0\n';
    if (element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) return inputButtonName(element);
    return values && is(element, 'input, select, textarea') && holdsTypedValue(element) ? safeValueOf(element).replaceAll('\0', '') : '';
  };

  let maskEnd = -1; // asking the text how it ends would copy it each time
  /** @type {(text: TextFacts, level: FlowLevel) => void} */
  const addText = (text, level) => {
    const { element, style } = level.facts;
    if (!text.blank && (level.secret < 0 ? (level.secret = Number(showsSecretText(element, style))) : level.secret)) {
      if (flow.text.length !== maskEnd) maskEnd = (flow.text += secretMask).length;
      return;
    }
    flow.nodes.push(text.node);
    flow.starts.push(flow.text.length);
    // Single spaces between words read the same whether or not they collapse.
    if ((text.spaced ??= /[\0\t\n\f\r]|^ | $| {2}/.test(text.text))) { // oxlint-disable-line no-control-regex
      if (level.keeps < 0) level.keeps = Number(style.whiteSpaceCollapse !== 'collapse');
      flow.text += level.keeps ? text.text.replace(/[\0\t\n\f\r ]/g, space => keptSpaces[space]) : (text.flowing ??= text.text.replace(/[\0\t\n\f\r]/g, ' ')); // oxlint-disable-line no-control-regex
    } else flow.text += text.text;
  };

  /** @type {FlowLevel[]} */
  const open = [];
  enter(factsAt(root));
  for (let top; (top = open.at(-1)); ) {
    flow.cut = flow.text.length > limit;
    const child = flow.cut ? undefined : top.children[top.next++];
    if (!child) {
      if (searching) flow.spans.set(top.facts.element, [top.start, flow.text.length]);
      flow.text += top.edge;
      open.pop();
    } else if (child instanceof ElementFacts) enter(child);
    else if (isShown(top)) addText(child, top);
  }
  return flow;
}

/**
 * One separator for a run of them. A cell's end outranks that of a block in it, which keeps a row on one line.
 * @param {string} gap
 */
function collapseGap(gap) {
  const row = gap.lastIndexOf('\r');
  const tabs = gap.slice(row + 1).replace(/[^\t]/g, '');
  return row >= 0 ? `\n${tabs}` : tabs || (gap.includes('\n') ? '\n' : ' ');
}

/**
 * A flow's text as a person would copy it, free of secrets.
 * @param {Flow} flow
 */
const readableText = flow => scrub(flow.text)
  .replace(/[ \t\n\r]{2,}|\r/g, collapseGap)
  .replaceAll('\u00a0', ' ').replaceAll('\u2028', '\n').replaceAll('\v', '\t').replace(/^[ \n]+/, '').trimEnd();

/** The text of the whole document, with what its fields hold. */
const pageFlow = perEpoch(() => (document.documentElement ? flowOf(document.documentElement, { values: true }) : null));
