// Scrolling through a page or an element to photograph it in tiles, and back again.

/**
 * What is photographed: an element, or with `content` all that it scrolls.
 * @typedef {{id: number, content: boolean}} Subject
 */

/**
 * Where each pane was before the tour moved it.
 * @type {Map<Element, Point>}
 */
const tourOrigins = new Map();
/** @type {Animation[]} */
let hiddenBars = [];

/** @type {(subject: Subject) => Area} */
function boxOfSubject({ id, content }) {
  const element = elementOf(id);
  if (!content) return outlineOfElement(element) ?? { x: 0, y: 0, width: 0, height: 0 };
  const port = portOfClipper(element);
  const { above, below } = /** @type {{above: number, below: number}} */ (api.scrollPosition(id));
  const top = Math.abs(element.scrollTop - above) < 1 ? element.scrollTop : above; // unrounded where it can be
  return { ...port, y: port.y - top, height: above + port.height + below };
}

/** The page's subject is whatever scrolls it, which in an app is often a pane. */
api.pageSubject = () => {
  if (!document.documentElement) throw new Refusal('the page is empty; take a screenshot of the viewport');
  const page = pageScroller(), main = mainPane(true) ?? page;
  const isLarge = (/** @type {Element} */ pane) => pane.clientWidth * pane.clientHeight > innerWidth * innerHeight / 4 && scrollsAlong(pane, true);
  // Stray margins often let an app's page scroll by a few pixels.
  const barelyScrolls = page.scrollHeight < 1.1 * innerHeight;
  const pane = (main !== page && isLarge(main) ? main : barelyScrolls && panesOnScreen().findLast(isLarge)) || page;
  const beside = scrollsAlong(pane, false) ? pane.scrollWidth - pane.clientWidth : 0;
  return { id: idOf(pane), beside };
};

api.measureSubject = (/** @type {Subject} */ subject) => {
  const element = elementOf(subject.id), box = boxOfSubject(subject);
  return { box, part: unclippedPart(element, subject.content ? portOfClipper(element) : box) };
};

/**
 * How far a port must scroll to show a span, or its start if it is too long.
 * @type {(start: number, length: number, portStart: number, portLength: number) => number}
 */
const scrollToShow = (start, length, portStart, portLength) =>
  start >= portStart - .5 && start + length <= portStart + portLength + .5 ? 0 : Math.floor(start - portStart);

/**
 * Scrolls to show a part of the subject, given as shares of its box so that it holds in any frame.
 * It returns where in this viewport the part now is.
 */
api.showPart = (/** @type {Subject} */ subject, /** @type {Area} */ share) => {
  const element = elementOf(subject.id);
  const locate = () => {
    const box = boxOfSubject(subject);
    return { x: box.x + share.x * box.width, y: box.y + share.y * box.height, width: share.width * box.width, height: share.height * box.height };
  };
  let part = locate();
  for (const pane of new Set([...(subject.content ? [element] : []), ...clippersAround(element)])) {
    const port = portOfClipper(pane);
    const left = scrollsAlong(pane, false) ? scrollToShow(part.x, part.width, port.x, port.width) : 0;
    const top = scrollsAlong(pane, true) ? scrollToShow(part.y, part.height, port.y, port.height) : 0;
    if ((left || top) && !tourOrigins.has(pane)) {
      tourOrigins.set(pane, { x: pane.scrollLeft, y: pane.scrollTop });
      veil(pane, { scrollSnapType: 'none', overflowAnchor: 'none' });
    }
    const by = scrollPane(pane, left, top);
    part = overlapOfAreas({ ...part, x: part.x - by.x, y: part.y - by.y }, port);
  }
  return part;
};

/** Gives the page a frame to react to the scroll, and its lazy images a second to load. */
async function awaitScrolledContent() {
  if (isScriptless()) return;
  await nextFrame();
  const loading = selectEverywhere('img').filter(image => image instanceof HTMLImageElement)
    .filter(image => !image.complete && rectOf(image).bottom >= 0 && rectOf(image).top < innerHeight && image.checkVisibility());
  if (loading.length) await Promise.race([Promise.allSettled(loading.map(image => image.decode())), new Promise(done => setTimeout(done, 1000))]);
}

/**
 * Makes ready for a tile. Sticky elements go back to their place in the flow. On a tour of the page,
 * a fixed bar shows in the first tile, or in the last if it is at the bottom; otherwise in none.
 */
api.prepareTile = async (/** @type {Subject} */ subject, /** @type {boolean} */ first) => {
  await awaitScrolledContent();
  const element = elementOf(subject.id), box = boxOfSubject(subject), port = portOfClipper(subject.content ? element : pageScroller());
  const last = box.y + box.height <= port.y + port.height + 1;
  for (const animation of hiddenBars.splice(0)) animation.cancel();
  for (const bar of selectEverywhere('*')) {
    const { position, zIndex } = styleOf(bar);
    if ((position !== 'fixed' && position !== 'sticky') || rendersInside(element, bar)) continue;
    const { top, height } = rectOf(bar);
    if (position === 'sticky') {
      veil(bar, { position: 'relative', top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' });
      // An !important rule beats an animation.
      if (first || styleOf(bar).position !== 'sticky' || top > port.y + (parseFloat(styleOf(bar).top) || 0) + 1) continue;
    } else {
      const isScenery = Number(zIndex) < 0 || height > 1.5 * innerHeight; // a backdrop, or content that a script scrolls
      const belongsHere = subject.content ? (top > innerHeight / 2 ? last : first) : first && rendersInside(bar, element);
      if (isScenery || belongsHere) continue;
    }
    hiddenBars.push(veil(bar, unseenStyle));
    if (is(bar, ':modal')) hiddenBars.push(veil(bar, unseenStyle, '::backdrop'));
  }
};

api.endTour = () => {
  for (const [pane, { x, y }] of tourOrigins) scrollPane(pane, x - pane.scrollLeft, y - pane.scrollTop);
  tourOrigins.clear();
  hiddenBars = [];
  api.unveil();
};
