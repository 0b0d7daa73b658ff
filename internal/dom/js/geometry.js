// Where things are: boxes, frames and what lies under a point.

/** @typedef {{x: number, y: number}} Point */

/**
 * The turning, scaling and skewing that an element's own styles and its ancestors' add up to.
 * @param {Element} element
 */
function distortionOf(element) {
  let whole = new DOMMatrix();
  for (let at = /** @type {Element | null} */ (element); at; at = parentOf(at)) {
    const { rotate, scale, transform, display } = styleOf(at);
    if (display === 'contents' || (display === 'inline' && at !== element)) continue;
    const own = new DOMMatrix();
    if (/^[-\d.e]+deg$/.test(rotate)) own.rotateSelf(parseFloat(rotate));
    if (scale !== 'none') own.scaleSelf(...scale.split(' ').map(Number));
    whole = own.multiply(new DOMMatrix(transform)).multiply(whole);
    if (is(at, ':modal, :popover-open')) break; // the top layer escapes its ancestors
  }
  return whole.scale(element.currentCSSZoom);
}

/**
 * Maps the viewport of the frame that an element holds to this document's viewport.
 * A flat transform keeps a box's centre at the centre of its bounds, which fixes the offset.
 * @param {Element} owner
 */
function frameProjection(owner) {
  const { a, b, c, d } = distortionOf(owner);
  const style = styleOf(owner);
  const px = (/** @type {string} */ name) => parseFloat(style.getPropertyValue(name)) || 0;
  const edge = (/** @type {string} */ side) => px(`border-${side}-width`) + px(`padding-${side}`);
  const outer = style.boxSizing === 'border-box';
  const x = edge('left') - (px('width') + (outer ? 0 : edge('left') + edge('right'))) / 2;
  const y = edge('top') - (px('height') + (outer ? 0 : edge('top') + edge('bottom'))) / 2;
  const centre = centreOf(rectOf(owner));
  return new DOMMatrix([a, b, c, d, centre.x + a * x + c * y, centre.y + b * x + d * y]);
}

/** @type {(box: DOMRect) => Point} */
const centreOf = box => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/**
 * The innermost element under a point, starting from the one that an outer tree shows there.
 * @param {Point} point
 * @param {Element | null} element
 */
function elementUnder({ x, y }, element = pageElementAt(x, y)) {
  for (let root; element && (root = shadowOf(element)); ) {
    const tree = root;
    let inner = tree.elementFromPoint(x, y);
    // Slotted text is reported as its host, so ask what it is drawn in.
    if (inner === element) inner = tree.elementsFromPoint(x, y).find(under => rootOf(under) === tree) ?? null;
    if (!inner || !rendersInside(inner, element)) break;
    element = inner;
  }
  return element;
}

/** @type {(inner: Element | null, outer: Element) => boolean} */
const rendersInside = (inner, outer) => !!closest(inner, at => at === outer);

api.frameProjection = (/** @type {number} */ id) => {
  const { a, b, c, d, e, f } = frameProjection(elementOf(id));
  return [a, b, c, d, e, f];
};

api.elementAt = (/** @type {Point} */ point) => {
  // Input is placed in the visual viewport, which a pinch moves within the layout viewport.
  const { x, y } = visualOffset();
  const element = elementUnder({ x: point.x + x, y: point.y + y });
  return element && placeOf(holdsFrame(element) ? element : (nearestControl(element) ?? element));
};

/** Tells Go of an element that it may have to look inside. @param {Element} element */
const placeOf = element => ({ id: idOf(element), isFrame: holdsFrame(element), frame: frameIds.get(element) });

/** @returns {Point} */
const visualOffset = () => ({ x: visualViewport?.offsetLeft ?? 0, y: visualViewport?.offsetTop ?? 0 });

/** @type {(element: Element) => boolean} */
const holdsFrame = element => is(element, 'iframe, frame, object, embed');
