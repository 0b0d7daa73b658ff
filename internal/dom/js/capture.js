// What a screenshot must know of a document: its viewport, and the boxes to paint on.

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** @type {(area: Area) => Area} */
const plainArea = ({ x, y, width, height }) => ({ x, y, width, height });

/** @type {(a: Area, b: Area) => Area} */
function overlapOfAreas(a, b) {
  const x = Math.max(a.x, b.x), y = Math.max(a.y, b.y);
  return { x, y, width: Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x), height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

/** @type {(a: Area, b: Area) => Area} */
function hullOfAreas(a, b) {
  const x = Math.min(a.x, b.x), y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/**
 * The ancestors whose overflow cuts an element off, innermost first. The page's scroller comes
 * last, unless the element is fixed to the viewport.
 * @param {Element} element
 */
function* clippersAround(element) {
  const root = document.documentElement;
  let { position } = styleOf(element);
  for (let at = /** @type {Element | null} */ (element); at && !is(at, ':modal, :popover-open') && (at = parentOf(at)) && at !== root; ) {
    const style = styleOf(at);
    const holdsFixed = [style.transform, style.translate, style.scale, style.filter].some(value => value !== 'none') || /paint|layout|strict|content/.test(style.contain);
    const escaped = !holdsFixed && (position === 'fixed' || (position === 'absolute' && style.position === 'static'));
    if (escaped || style.display === 'contents') continue;
    position = style.position;
    const isViewports = at === document.body && styleOf(root).overflow === 'visible';
    if (style.overflow !== 'visible' && style.display !== 'inline' && !isViewports) yield at;
  }
  if (position !== 'fixed') yield pageScroller();
}

/**
 * The area in which a clipper shows its content, without borders and scrollbars.
 * @param {Element} clipper
 * @returns {Area}
 */
function portOfClipper(clipper) {
  if (clipper === pageScroller()) return { ...visualOffset(), width: visualViewport?.width ?? innerWidth, height: visualViewport?.height ?? innerHeight };
  const box = rectOf(clipper);
  const { overflowX, overflowY } = styleOf(clipper);
  const scale = (clipper instanceof HTMLElement && box.width / clipper.offsetWidth) || 1;
  const port = { x: box.x + clipper.clientLeft * scale, y: box.y + clipper.clientTop * scale, width: clipper.clientWidth * scale, height: clipper.clientHeight * scale };
  if (!Number.isFinite(port.x + port.y + port.width + port.height)) return plainArea(box); // a form's controls can hide these
  return { ...port, ...(overflowX === 'visible' && { x: -1e7, width: 2e7 }), ...(overflowY === 'visible' && { y: -1e7, height: 2e7 }) };
}

/** @type {(element: Element, box: Area) => Area} */
const unclippedPart = (element, box) => [...clippersAround(element), pageScroller()].map(portOfClipper).reduce(overlapOfAreas, box);

/**
 * The box around an element as it is drawn, or around the label that stands for it.
 * @param {Element} element
 * @returns {Area | undefined}
 */
function outlineOfElement(element) {
  const drawn = handlesOf(element).map(handle => drawnBoxes(handle).map(plainArea)).filter(boxes => boxes.length).map(boxes => boxes.reduce(hullOfAreas));
  return drawn.find(box => box.width > 2 && box.height > 2) ?? drawn[0];
}

/** @type {(element: Element, box: Area) => boolean} */
const showsUncovered = (element, box) => [[.5, .5], [.1, .1], [.9, .1], [.1, .9], [.9, .9]].some(([x, y]) => {
  const hit = elementUnder({ x: box.x + box.width * x, y: box.y + box.height * y });
  return hit && (rendersInside(element, hit) ? !is(element, '[inert] *, [inert]') : reaches(hit, element));
});

/** @type {(id: number) => Area | null} */
function boxToMark(id) {
  const element = elementIfThere(id);
  const outline = element && outlineOfElement(element);
  if (!element || !outline) return null;
  const box = unclippedPart(element, outline);
  return box.width && box.height && showsUncovered(element, box) ? box : null;
}

const frameElements = perVersion(() => selectEverywhere('iframe', 'frame'));

/**
 * The frames that can be seen: those that Go knows, and any that it does not.
 * @param {number[]} owners
 */
function framesInSight(owners) {
  const all = new Set([...owners.flatMap(id => elementIfThere(id) ?? []), ...frameElements()]);
  return [...all].filter(owner => {
    const { width, height } = overlapOfAreas(rectOf(owner), portOfClipper(pageScroller()));
    return width && height && owner.checkVisibility({ visibilityProperty: true }) && !closest(owner, at => veils.has(at) && styleOf(at).opacity === '0');
  });
}

/** Where the watched elements were at first, and the ground that each has covered since. */
let sweeps = /** @type {{element: Element, first: Area, ground: Area}[]} */ ([]);
let sweepFrame = 0;

/**
 * Follows elements on every frame, since one can move and come back between two surveys.
 * @param {Element[]} elements
 */
function followDuringCapture(elements) {
  sweeps = elements.map(element => ({ element, first: rectOf(element), ground: rectOf(element) })).filter(({ first }) => first.width);
  const until = performance.now() + 30_000;
  const sample = () => {
    for (const sweep of sweeps) {
      const box = rectOf(sweep.element);
      if (box.width) sweep.ground = hullOfAreas(sweep.ground, box);
    }
    if (performance.now() < until) sweepFrame = requestAnimationFrame(sample);
  };
  if (sweeps.length) sweepFrame = requestAnimationFrame(sample);
}

/** The scrolling panes across the middle of the screen. */
function panesOnScreen() {
  const hits = [.1, .5, .9].map(x => elementUnder({ x: x * innerWidth, y: innerHeight / 2 }));
  const panes = new Set(hits.flatMap(hit => (hit ? [hit, ...clippersAround(hit)] : [])));
  return [...panes].filter(pane => pane !== pageScroller() && (scrollsAlong(pane, true) || scrollsAlong(pane, false)));
}

api.panesInSight = () => panesOnScreen().map(pane => [idOf(pane), pane.scrollLeft, pane.scrollTop]);

api.panesMoved = (/** @type {number[][]} */ panes) => panes.some(([id, left, top]) => {
  const pane = elementIfThere(id);
  return !pane || pane.scrollLeft !== left || pane.scrollTop !== top;
});

api.captureView = () => ({
  port: portOfClipper(pageScroller()), window: { x: innerWidth, y: innerHeight }, ratio: devicePixelRatio,
  pinch: visualViewport?.scale ?? 1, scroll: { x: visualViewport?.pageLeft ?? scrollX, y: visualViewport?.pageTop ?? scrollY },
});

/** Runs before a capture, and again after it. */
api.captureSurvey = (/** @type {{before: boolean, mask: boolean, literals: string[], owners: number[], marks: number[]}} */ ask) => {
  hideOverlay(ask.before);
  const frames = framesInSight(ask.owners);
  cancelAnimationFrame(sweepFrame);
  if (ask.before) followDuringCapture(ask.mask ? [...secretFields().filter(field => rawValueOf(field)), ...frames] : []);
  const moved = sweeps.filter(({ first, ground }) => ground.width + ground.height > first.width + first.height + .1);
  // Chrome shows what it has autofilled, but keeps it from scripts until the person acts.
  const previews = () => secretFields().filter(field => !rawValueOf(field) && is(field, ':autofill')).map(field => plainArea(rectOf(field)));
  return {
    secrets: ask.mask ? [api.secretBoxes(ask.literals), previews()].flat() : [],
    swept: moved.filter(({ element }) => !frames.includes(element)).map(({ ground }) => ground),
    marks: ask.marks.map(boxToMark),
    frames: frames.map(owner => {
      const box = plainArea(rectOf(owner)), part = unclippedPart(owner, box);
      const swept = moved.find(({ element }) => element === owner)?.ground;
      return { id: idOf(owner), box, part, swept, flat: distortionOf(owner).is2D, covered: !showsUncovered(owner, part) };
    }),
  };
};
