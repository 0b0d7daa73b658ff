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
 * Whether an element surely lies where its parent does.
 * @param {ElementFacts} facts
 * @param {boolean} nearby its parent is a short one in view, so a small shift makes no difference
 */
function keepsToFlow(facts, nearby) {
  if (facts.shifted || !(nearby || facts.traits & tagTrait.prose)) return false;
  const { style } = facts, { position } = style;
  if (nearby) return position === 'static' || position === 'relative';
  return position === 'static' && ((facts.traits & tagTrait.phrase) !== 0 || (style.transform === 'none' && style.translate === 'none'));
}

/**
 * Whether the markup of a plain element suggests that it is faded, folded or a pane after all.
 * @param {ElementFacts} facts
 */
const mayHideContent = ({ element, kinds }) =>
  (kinds & (attrKind.style | attrKind.hidden)) !== 0 ||
  ((kinds & attrKind.classes) !== 0 && /scroll|overflow|collaps|fold|fade|opacity|hid(e|den)/i.test(attr(element, 'class') ?? ''));

/**
 * Adds to a set each descendant of a far-away element that shows in the viewport all the same, with the
 * elements that lead to it.
 * @param {ElementFacts} top
 * @param {Clip} view
 * @param {Set<Element>} strays
 */
function findStrays(top, view, strays) {
  const pending = [top];
  for (let facts; (facts = pending.pop()); ) {
    if (facts.traits & (tagTrait.undrawn | tagTrait.shape)) continue;
    const box = facts === top || keepsToFlow(facts, false) ? null : rectOf(facts.element);
    if (box && box.width === 0 && box.height === 0) {
      if (facts.style.display === 'none') continue;
    } else if (box && boxMeets(box, view)) {
      for (let at = /** @type {ElementFacts | null} */ (facts); at && !strays.has(at.element); at = at === top ? null : at.parent) strays.add(at.element);
    }
    if (facts.traits & tagTrait.leaf || (!facts.knownChildren && !firstElementOf(facts.element) && !shadowOf(facts.element) && facts.tag !== 'slot')) continue;
    for (const child of facts.children()) if (child instanceof ElementFacts) pending.push(child);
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
  const style = styleOf(owner), shown = narrowClip(clip, box, true, true);
  const scaleX = (box.right - box.left) / owner.offsetWidth, scaleY = (box.bottom - box.top) / owner.offsetHeight;
  const x = owner.clientLeft + parseFloat(style.paddingLeft), y = owner.clientTop + parseFloat(style.paddingTop);
  const edges = [(shown.left - box.left) / scaleX - x, (shown.top - box.top) / scaleY - y, (shown.right - box.left) / scaleX - x, (shown.bottom - box.top) / scaleY - y];
  return edges.every(Number.isFinite) ? edges.map(Math.round).join(' ') : '';
}
