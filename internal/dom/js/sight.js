// What is on screen: boxes against the part of the viewport that their panes leave them.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Clip */

/** @type {Clip} */
const emptyClip = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

/** @type {(box: Clip) => Clip} */
const plainBox = ({ left, top, right, bottom }) => ({ left, top, right, bottom });

/**
 * Whether a box shows within a clip. One with no width or height does if it lies there.
 * @type {(box: Clip, clip: Clip) => boolean}
 */
const boxMeets = (box, clip) =>
  box.top < clip.bottom && box.left < clip.right && (box.bottom > clip.top || box.top >= clip.top) && (box.right > clip.left || box.left >= clip.left);

/** @type {(box: Clip, clip: Clip) => boolean} */
const boxWithin = (box, clip) => box.top >= clip.top && box.bottom <= clip.bottom && box.left >= clip.left && box.right <= clip.right;

/**
 * A clip narrowed to a box, along the axes on which the box cuts its content.
 * @param {Clip} clip
 * @param {Clip} box
 * @param {boolean} across
 * @param {boolean} down
 * @returns {Clip}
 */
function narrowClip(clip, box, across, down) {
  const left = across ? Math.max(clip.left, box.left) : clip.left, right = across ? Math.min(clip.right, box.right) : clip.right;
  const top = down ? Math.max(clip.top, box.top) : clip.top, bottom = down ? Math.min(clip.bottom, box.bottom) : clip.bottom;
  return left < right && top < bottom ? { left, top, right, bottom } : emptyClip;
}

const firstElementOf = getter(Element.prototype, 'firstElementChild');
const nextElementOf = getter(Element.prototype, 'nextElementSibling');
const offsetParentOf = getter(HTMLElement.prototype, 'offsetParent');

/**
 * Adds to a set each descendant of a far-away element that shows in the viewport all the same, with the
 * elements that lead to it. Only a box can be fixed, absolute or transformed, and asking for an element's
 * client size is a far cheaper way to tell a box than reading its style or measuring it.
 * @param {Element} top
 * @param {Clip} view
 * @param {Set<Element>} strays
 */
function findStrays(top, view, strays) {
  const pending = [top];
  for (let element; (element = pending.pop()); ) {
    if (element !== top && (clientWidthOf(element) !== 0 || clientHeightOf(element) !== 0) && boxMeets(rectOf(element), view)) {
      for (let at = /** @type {Element | null} */ (element); at && !strays.has(at); at = at === top ? null : parentOf(at)) strays.add(at);
    }
    for (let child = firstElementOf(element); child; child = nextElementOf(child)) pending.push(child);
    const root = shadowOf(element);
    if (root) for (let child = root.firstElementChild; child; child = nextElementOf(child)) pending.push(child);
    // What is slotted from outside the subtree is not among its descendants.
    if (element instanceof HTMLSlotElement && rootOf(element) === rootOf(top)) for (const child of element.assignedElements({ flatten: true })) pending.push(child);
  }
}

/**
 * Whether the content of an element that lies above or left of a clip spills into it.
 * @param {Element} element
 * @param {Clip} box
 * @param {Clip} clip
 */
const spillsInto = (element, box, clip) =>
  (box.bottom <= clip.top || box.right <= clip.left) &&
  boxMeets({ left: box.left, top: box.top, right: Math.max(box.right, box.left + scrollWidthOf(element)), bottom: Math.max(box.bottom, box.top + scrollHeightOf(element)) }, clip);

/**
 * The part of a frame's own viewport that shows through a clip, as four numbers, or '' for all of it.
 * @param {Element} owner
 * @param {Clip} box
 * @param {Clip} clip
 */
function frameWindow(owner, box, clip) {
  if (boxWithin(box, clip) || !(owner instanceof HTMLElement)) return '';
  const style = getComputedStyle(owner), shown = narrowClip(clip, box, true, true);
  const scaleX = (box.right - box.left) / owner.offsetWidth, scaleY = (box.bottom - box.top) / owner.offsetHeight;
  const x = owner.clientLeft + parseFloat(style.paddingLeft), y = owner.clientTop + parseFloat(style.paddingTop);
  const edges = [(shown.left - box.left) / scaleX - x, (shown.top - box.top) / scaleY - y, (shown.right - box.left) / scaleX - x, (shown.bottom - box.top) / scaleY - y];
  return edges.every(Number.isFinite) ? edges.map(Math.round).join(' ') : '';
}
