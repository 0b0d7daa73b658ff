// Scrolling the page and its panes.

const pageScroller = () => document.scrollingElement ?? document.documentElement;

/**
 * Whether a person can scroll an element along an axis.
 * @param {Element} element
 * @param {boolean} vertical
 */
function scrollsAlong(element, vertical) {
  const spare = vertical ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (!(spare > 1)) return false;
  const overflow = (/** @type {Element} */ at) => styleOf(at)[vertical ? 'overflowY' : 'overflowX'];
  const root = document.documentElement;
  // The body's overflow belongs to the viewport unless the root has one of its own.
  const isViewports = overflow(root) === 'visible';
  if (element === pageScroller()) return !/hidden|clip/.test(overflow(isViewports ? (document.body ?? root) : root));
  return element !== root && !(element === document.body && isViewports) && /auto|scroll/.test(overflow(element));
}

/** @type {(pane: Element) => DOMRect} */
const windowOf = pane => (pane === pageScroller() ? new DOMRect(0, 0, innerWidth, innerHeight) : rectOf(pane));

/** @type {(pane: Element, left: number, top: number) => Point} */
function scrollPane(pane, left, top) {
  const { scrollLeft, scrollTop } = pane;
  Reflect.apply(Element.prototype.scrollBy, pane, [{ left, top, behavior: 'instant' }]);
  return { x: pane.scrollLeft - scrollLeft, y: pane.scrollTop - scrollTop };
}

/**
 * Scrolls the panes around an element so that a point rests at a share of their height.
 * @param {Element} element
 * @param {() => Point} point
 * @param {number} share
 * @returns {boolean} whether anything moved
 */
function scrollPointTo(element, point, share) {
  let moved = false;
  for (let pane = parentOf(element); pane; pane = parentOf(pane)) {
    if (!scrollsAlong(pane, true) && !scrollsAlong(pane, false)) continue;
    const box = windowOf(pane), { x, y } = point();
    const by = scrollPane(pane, x < box.left || x > box.right ? x - centreOf(box).x : 0, y - box.top - share * box.height);
    moved ||= by.x !== 0 || by.y !== 0;
  }
  return moved;
}

/**
 * The pane that "the page" means: the one in an open dialog, the document, or else the pane of
 * an app's layout that takes most of the screen.
 * @param {boolean} vertical
 */
function mainPane(vertical) {
  const shares = [.5, .2, .8];
  const hits = shares.flatMap(y => shares.map(x => elementUnder({ x: x * innerWidth, y: y * innerHeight })));
  const panes = hits.map(hit => closest(hit, at => scrollsAlong(at, vertical)));
  const inDialog = closest(hits[0], at => is(at, ':modal, [aria-modal=true]'));
  if (inDialog && panes[0]) return panes[0];
  if (scrollsAlong(pageScroller(), vertical)) return pageScroller();
  const area = (/** @type {Element} */ pane) => pane.clientWidth * pane.clientHeight;
  return panes.filter(pane => pane !== null).sort((a, b) => area(b) - area(a))[0] ?? null;
}

/** Names the pane that a scroll of an element, or with id 0 of the page, would move. */
api.paneOf = (/** @type {number} */ id, /** @type {boolean} */ vertical) => {
  const pane = id ? closest(elementOf(id), at => scrollsAlong(at, vertical)) : mainPane(vertical);
  // An app may keep all of its content in one frame.
  const inner = id ? elementOf(id) : pane ? null : elementUnder({ x: innerWidth / 2, y: innerHeight / 2 });
  return { pane: pane ? idOf(pane) : 0, inner: inner && placeOf(inner) };
};

api.scrollPosition = (/** @type {number} */ id) => {
  const pane = elementOf(id);
  const spareX = pane.scrollWidth - pane.clientWidth, spareY = pane.scrollHeight - pane.clientHeight;
  // Right-to-left and reversed panes count from their far end, in negative numbers.
  const { direction, flexDirection } = styleOf(pane);
  const left = pane.scrollLeft + (pane.scrollLeft < 0 || direction === 'rtl' ? spareX : 0);
  const above = pane.scrollTop + (pane.scrollTop < 0 || (flexDirection === 'column-reverse' && pane !== pageScroller()) ? spareY : 0);
  const whole = (/** @type {number} */ px) => Math.max(0, Math.round(px));
  return {
    isPage: pane === pageScroller(), width: pane.clientWidth, height: pane.clientHeight,
    x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop),
    left: whole(left), right: whole(spareX - left), above: whole(above), below: whole(spareY - above),
  };
};

api.scrollBy = (/** @type {number} */ id, /** @type {number} */ x, /** @type {number} */ y) => void scrollPane(elementOf(id), x, y);

api.viewportSize = () => ({ x: innerWidth, y: innerHeight });
