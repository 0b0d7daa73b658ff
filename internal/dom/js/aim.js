// Finding a point at which the pointer really reaches an element.

/**
 * @typedef {object} Aim
 * @property {string} [problem] why there is no such point now
 * @property {number} [cover] the element that is in the way
 * @property {Point} [point]
 * @property {Point} [offset] of the visual viewport
 * @property {boolean} [scrolled]
 */

/**
 * @typedef {object} AimOptions
 * @property {boolean} enabled the element must take input
 * @property {boolean} guard stop a press that misses
 * @property {boolean} lenient only what is fixed over the page, or modal, counts as a cover
 * @property {boolean} carrying something is being dragged, and may lie over the element
 * @property {string} edge 'before' or 'after' aims at that end of the element
 */

const pressable = `a[href], area[href], button, input, select, textarea, summary, label, [onclick], [contenteditable=""], [contenteditable=true],
  ${'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox'.split(' ').map(role => `[role=${role}]`)}`;

/** @type {(element: Element) => Element | null} */
const nearestControl = element => closest(element, at => is(at, pressable));

/** @type {(element: Element) => boolean} */
const refusesInput = element => !!closest(element, at => attr(at, 'aria-disabled') === 'true' || (is(at, ':disabled') && (at === element || tagOf(at) !== 'fieldset')));

/**
 * The boxes in which an element is drawn: its lines, or those of its content if it has no size.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
function drawnBoxes(element) {
  const sized = (/** @type {DOMRectList} */ boxes) => [...boxes].filter(box => box.width > 0 && box.height > 0);
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  if (styleOf(element).visibility !== 'visible') return [];
  const own = sized(Element.prototype.getClientRects.call(element));
  if (own.length) return Element.prototype.checkVisibility.call(element) ? own : [];
  const content = new Range();
  content.selectNodeContents(element);
  return sized(content.getClientRects()).slice(0, 20);
}

/** @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = rootOf(area).querySelector(`img[usemap="#${CSS.escape(area.closest('map')?.name ?? '')}"]`);
  if (!image) return [];
  const box = rectOf(image);
  let coords = area.coords.split(/[\s,]+/).map(Number);
  if (area.shape.startsWith('circ')) coords = [coords[0] - coords[2], coords[1] - coords[2], coords[0] + coords[2], coords[1] + coords[2]];
  if (coords.length < 4) return [box];
  const [xs, ys] = [0, 1].map(axis => coords.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/**
 * What a person would press to work an element: itself, or the label of a styled box.
 * @param {Element} element
 * @returns {Element[]}
 */
function handlesOf(element) {
  const boxed = element instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(element.type);
  return [element, ...(boxed ? (element.labels ?? []) : [])];
}

/**
 * Whether a press on `hit` is a press on `element`.
 * @param {Element | null} hit
 * @param {Element} element
 */
function reaches(hit, element) {
  if (!hit) return false;
  if (rendersInside(hit, element)) return true;
  const control = nearestControl(hit);
  if (control instanceof HTMLLabelElement && control.control === element) return true;
  // An icon or a caption often leaves the pointer to the control around it.
  return hit === control && rendersInside(element, hit) && styleOf(element).pointerEvents === 'none';
}

/**
 * Whether `hit` belongs to another control inside `element`, such as a row's delete button.
 * @param {Element} hit
 * @param {Element} element
 */
function isInnerControl(hit, element) {
  const inner = closest(hit, at => at === element || is(at, pressable) || holdsFrame(at) || clickListeners.has(at));
  return inner !== element && rendersInside(inner, element);
}

/** Where to try within a box, as shares of its size: the middle first. */
const spots = [.5, .25, .75, .08, .92, .01, .99].flatMap((y, _, all) => all.map(x => ({ x, y })))
  .sort((p, q) => Math.hypot(p.x - .5, p.y - .5) - Math.hypot(q.x - .5, q.y - .5));

/**
 * Looks for a point on `handle` that reaches `element`, without scrolling.
 * @param {Element} handle
 * @param {Element} element
 * @returns {{point?: Point, cover?: Element}}
 */
function findPoint(handle, element) {
  const { x, y } = visualOffset();
  const right = x + (visualViewport?.width ?? innerWidth), bottom = y + (visualViewport?.height ?? innerHeight);
  /** @type {{point?: Point, cover?: Element}} */
  const best = {};
  for (const box of drawnBoxes(handle)) {
    const left = Math.max(box.left, x), top = Math.max(box.top, y);
    const width = Math.min(box.right, right) - left, height = Math.min(box.bottom, bottom) - top;
    if (width <= 0 || height <= 0) continue;
    for (const spot of spots) {
      const point = { x: left + width * spot.x, y: top + height * spot.y };
      const hit = elementUnder(point);
      if (!hit) continue;
      if (!reaches(hit, element)) best.cover ??= hit;
      else if (isInnerControl(hit, handle)) best.point ??= point;
      else return { point };
    }
  }
  return best;
}

/** @type {(element: Element | null | undefined) => Element | null} */
const pinnedLayerOf = element => closest(element ?? null, at => /fixed|sticky/.test(styleOf(at).position));

/** Heights at which to try a target, as shares of its pane, to get it clear of sticky bars. */
const resting = [.5, .3, .7, .4, .6, .2, .8, .1, .9, .02, .98];

/**
 * Finds a point that reaches an element, scrolling only if there is none.
 * @param {Element} element
 * @returns {{point?: Point, cover?: Element, scrolled?: boolean, handle?: Element}}
 */
function exposePoint(element) {
  const handles = handlesOf(element).filter(handle => drawnBoxes(handle).length);
  for (const handle of handles) {
    const { point } = findPoint(handle, element);
    if (point) return { point, handle };
  }
  let last = {};
  for (const handle of handles) {
    const centre = () => Element.prototype.scrollIntoView.call(handle, { block: 'center', inline: 'center', behavior: 'instant' });
    centre();
    let found = findPoint(handle, element);
    const { cover } = found;
    for (const share of pinnedLayerOf(cover) ? resting : []) {
      if (found.point) break;
      scrollPointTo(handle, () => centreOf(rectOf(handle)), share);
      found = findPoint(handle, element);
    }
    if (found.point) return { point: found.point, handle, scrolled: true };
    centre();
    last = { cover, handle, scrolled: true };
  }
  return last;
}

const layoutProperty = /^(transform|translate|scale|rotate|left|right|top|bottom|inset|margin|padding|offset[A-Z]|flex|grid)|idth$|eight$/;

/** @type {(animation: Animation) => string[]} */
const animatedProperties = animation => (animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes().flatMap(Object.keys) : []);

/** @type {(animation: Animation) => number} */
const timeLeft = animation =>
  animation.playState === 'running' && animation.timeline instanceof DocumentTimeline
    ? (Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime)) / Math.abs(animation.playbackRate) : 0;

/**
 * Whether an element is on its way somewhere. One that pulses for ever is as still as it gets.
 * Scripts move things through inline styles, so only then is it worth a frame to look.
 * @param {Element} element
 */
async function isMoving(element) {
  const slides = (/** @type {Animation} */ animation) =>
    timeLeft(animation) > 0 && timeLeft(animation) < 2500 && animatedProperties(animation).some(name => layoutProperty.test(name));
  const scripted = (/** @type {Element} */ at) => /transform|translate|left|top|right|bottom|margin|height/.test(attr(at, 'style') ?? '');
  if (!closest(element, at => scripted(at) || Element.prototype.getAnimations.call(at).some(slides))) return false;
  const before = rectOf(element);
  // An eased start can take more than one frame to show.
  const animated = () => closest(element, at => Element.prototype.getAnimations.call(at).some(slides));
  // On a busy machine the wait for a frame can run out, and nothing moves without one.
  for (let frames = animated() ? 3 : 1, tries = window === top ? 10 : frames; frames > 0 && tries > 0; tries--) {
    if (await nextFrame()) frames--;
  }
  const after = rectOf(element);
  return Math.abs(after.x - before.x) + Math.abs(after.y - before.y) + Math.abs(after.width - before.width) + Math.abs(after.height - before.height) > .05;
}

/** @returns {Promise<Aim>} */
api.aim = async (/** @type {number} */ id, /** @type {AimOptions} */ options) => {
  const element = elementOf(id), wanted = guardWanted();
  if (options.enabled && refusesInput(element)) return { problem: 'disabled' };
  if (options.carrying) return aimDrop(element, options.edge);
  if (!options.lenient && (await isMoving(element))) return { problem: 'moving' };
  let { point, cover, scrolled, handle } = exposePoint(elementOf(id));
  if (!handle) return { problem: 'hidden' };
  if (!point && options.lenient) {
    const layer = closest(cover ?? null, at => styleOf(at).position === 'fixed' || attr(at, 'aria-modal') === 'true');
    if (!layer || rendersInside(element, layer)) point = centreOf(rectOf(handle));
  }
  if (!point && !cover) return { problem: 'out of reach', scrolled };
  if (!point) return { problem: 'covered', cover: idOf(coverToName(/** @type {Element} */ (cover), element)), scrolled };
  if (options.guard && wanted()) guardPress(element);
  return { point, scrolled, offset: visualOffset() };
};

/**
 * The part of a cover that says most: the dialog or the layer that the hit is in.
 * @param {Element} hit
 * @param {Element} element
 */
function coverToName(hit, element) {
  const layer = closest(hit, at => is(at, 'dialog, [role=dialog], [role=alertdialog]')) ?? pinnedLayerOf(hit);
  return layer && !rendersInside(element, layer) ? layer : hit;
}

/**
 * Carries a point of a child frame into this document, and checks that the frame is on top there.
 * @returns {Promise<Aim>}
 */
api.aimThrough = async (/** @type {number} */ id, /** @type {Point} */ inner, /** @type {AimOptions} */ options) => {
  const owner = elementOf(id), wanted = guardWanted();
  if (!drawnBoxes(owner).length) return { problem: 'hidden' };
  if (!options.lenient && !options.carrying && (await isMoving(owner))) return { problem: 'moving' };
  const point = () => frameProjection(owner).transformPoint(inner);
  let scrolled = false;
  const isOnTop = () => (options.carrying ? document.elementsFromPoint(point().x, point().y).length > 0 : elementUnder(point()) === owner);
  for (const share of resting) {
    if (isOnTop()) break;
    scrolled = scrollPointTo(owner, point, share) || scrolled;
  }
  const { x, y } = point();
  const hit = elementUnder({ x, y });
  if (!isOnTop()) return hit ? { problem: 'covered', cover: idOf(coverToName(hit, owner)) } : { problem: 'out of reach' };
  if (options.guard && wanted()) guardPress(null);
  return { point: { x, y }, scrolled, offset: visualOffset() };
};

api.presence = (/** @type {number} */ id) => {
  const element = elementOf(id);
  return { visible: handlesOf(element).some(handle => drawnBoxes(handle).length), enabled: !refusesInput(element) };
};
