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

  /** @param {Element} element */
  const enter = element => {
    const style = styleOf(element);
    const tag = tagOf(element);
    const display = style.display;
    if (element !== root && (display === 'none' || omit?.includes(element))) return void flow.unrendered.push(element);
    const visible = readsInvisible || style.visibility === 'visible';
    const edge = tag === 'br' ? '\n' : (edgesByDisplay.get(display) ?? (display.startsWith('inline') ? ' ' : '\n'));
    if (edge !== '\t') flow.text += edge;
    const start = flow.text.length;
    let children = childrenOf(element);
    if (frameIds.has(element) && visible) {
      flow.frames.push(element);
      flow.text += '\n\0\n';
    } else if (visible && element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) {
      flow.text += inputButtonName(element);
    } else if (visible && values && is(element, 'input, select, textarea') && holdsTypedValue(element)) {
      flow.text += safeValueOf(element).replaceAll('\0', '');
    }
    if (children.length && (textlessTags.has(tag) || tag === 'details' && attr(element, 'open') === null || style.contentVisibility === 'hidden')) {
      const summary = tag === 'details' ? childByTag(element, 'summary') : null;
      if (tag === 'select' || !textlessTags.has(tag)) {
        for (const child of children) if (child instanceof Element && child !== summary) flow.unrendered.push(child);
      }
      children = summary ? [summary] : [];
    }
    open.push({ element, style, visible, edge, start, children, next: 0 });
  };

  /** @type {{element: Element, style: CSSStyleDeclaration, visible: boolean, edge: string, start: number, children: Node[], next: number}[]} */
  const open = [];
  let maskEnd = -1; // asking the text how it ends would copy it each time
  enter(root);
  for (let top; (top = open.at(-1)); ) {
    flow.cut = flow.text.length > limit;
    const child = flow.cut ? undefined : top.children[top.next++];
    if (!child) {
      if (searching) flow.spans.set(top.element, [top.start, flow.text.length]);
      flow.text += top.edge;
      open.pop();
    } else if (child instanceof Element) {
      enter(child);
    } else if (child instanceof Text && top.visible) {
      const { data } = child;
      if (says(data) && showsSecretText(top.element, top.style)) {
        if (flow.text.length !== maskEnd) maskEnd = (flow.text += secretMask).length;
        continue;
      }
      flow.nodes.push(child);
      flow.starts.push(flow.text.length);
      const keeps = /\s/.test(data) && top.style.whiteSpaceCollapse !== 'collapse';
      flow.text += keeps ? data.replace(/[\0\t\n\f\r ]/g, space => keptSpaces[space]) : data.replace(/[\0\t\n\f\r]/g, ' '); // oxlint-disable-line no-control-regex
    }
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
  .replaceAll('\u00a0', ' ').replaceAll('\u2028', '\n').replaceAll('\v', '\t').replace(/^[ \n]+|(?<!\s)\s+$/g, '');

/** The text of the whole document, with what its fields hold. */
const pageFlow = perEpoch(() => (document.documentElement ? flowOf(document.documentElement, { values: true }) : null));
