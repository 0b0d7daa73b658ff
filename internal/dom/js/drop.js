// Where to let go of something that is being dragged.

/**
 * The point near the start or the end of an element, along the line that its siblings form.
 * @param {Element} element
 * @param {string} edge
 * @returns {Point}
 */
function edgePoint(element, edge) {
  const box = rectOf(element), centre = centreOf(box);
  const siblings = childrenOf(parentOf(element) ?? element).filter(node => node !== element && node instanceof Element);
  const beside = siblings.map(sibling => /** @type {Element} */ (sibling)).some(sibling => {
    const other = rectOf(sibling);
    return Math.abs(centreOf(other).y - centre.y) < box.height / 4 && (other.left >= box.right - 1 || other.right <= box.left + 1) && other.width > 0;
  });
  const shift = edge === 'before' ? -.35 : .35;
  if (!beside) return { x: centre.x, y: centre.y + shift * box.height };
  return { x: centre.x + shift * box.width * (styleOf(element).direction === 'rtl' ? -1 : 1), y: centre.y };
}

/**
 * What is in hand lies over the destination, so a point need only be on it, not on top.
 * @param {Element} element
 * @param {string} edge
 * @returns {Aim}
 */
function aimDrop(element, edge) {
  if (!drawnBoxes(element).length) return { problem: 'hidden' };
  const point = () => (edge ? edgePoint(element, edge) : centreOf(rectOf(element)));
  const isOn = (/** @type {Point} */ { x, y }) => rootOf(element).elementsFromPoint(x, y).some(under => rendersInside(under, element));
  if (isOn(point())) return { point: point(), offset: visualOffset() };
  const visible = !edge && findPoint(element, element).point;
  if (visible) return { point: visible, offset: visualOffset() };
  scrollPointTo(element, point, .5);
  return elementUnder(point()) ? { point: point(), scrolled: true, offset: visualOffset() } : { problem: 'out of reach' };
}

/** Where a list has put the dragged item: 'placed' as asked, 'beside' in the same list, or ''. */
api.standing = (/** @type {number} */ id, /** @type {number} */ draggedId, /** @type {string} */ edge) => {
  const destination = elementOf(id), dragged = elementIfThere(draggedId);
  if (!dragged) return '';
  if (!edge) return rendersInside(dragged, destination) ? 'placed' : '';
  // Either may be a handle or a title within its item.
  const item = closest(destination, at => rendersInside(dragged, parentOf(at) ?? at));
  const own = item && closest(dragged, at => parentOf(at) === parentOf(item));
  if (!item || !own || own === item || /absolute|fixed/.test(styleOf(own).position)) return '';
  // Two columns of a board are neighbours too, but neither is what is being dragged.
  if (own !== dragged && own !== closest(dragged, at => attr(at, 'draggable') === 'true')) return '';
  return own === (edge === 'before' ? item.previousElementSibling : item.nextElementSibling) ? 'placed' : 'beside';
};
