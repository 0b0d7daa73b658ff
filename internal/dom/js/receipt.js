// Tells Go that input has arrived, at the moment it does. A document that has
// gone cannot be asked afterwards, and Chrome acknowledges input wherever it lands.

/** @type {Record<string, string[]>} */
const gestureEvents = {
  press: ['pointerdown', 'mousedown'],
  release: ['pointerup', 'mouseup', 'click', 'drop', 'dragend'],
  move: ['pointermove', 'mousemove', 'dragover'],
  wheel: ['wheel'],
  keys: ['keydown'],
  text: ['beforeinput', 'input', 'paste'],
};

let endReceipt = () => {};

/** Whether Chrome has taken the pointer for a drag-and-drop that has yet to end. */
let dragBegan = false;
const noteDrag = (/** @type {PointerEvent} */ event) => void (dragBegan ||= event.isTrusted && event.pointerType === 'mouse');

/** Resolves to true once a gesture has come so many times, or to false when it is no longer expected. */
api.receipt = (/** @type {string} */ gesture, /** @type {number} */ times) => new Promise(resolve => {
  endReceipt();
  const listener = (/** @type {Event} */ event) => {
    const isModifier = event instanceof KeyboardEvent && ['Shift', 'Control', 'Alt', 'Meta'].includes(event.key);
    if (event.isTrusted && !isModifier && --times <= 0) endReceipt();
  };
  for (const type of gestureEvents[gesture]) addEventListener(type, listener, { capture: true, passive: true });
  addEventListener('pointercancel', noteDrag, { capture: true, passive: true });
  const expiry = setTimeout(() => endReceipt(), 120_000);
  endReceipt = () => {
    clearTimeout(expiry);
    for (const type of gestureEvents[gesture]) removeEventListener(type, listener, true);
    removeEventListener('pointercancel', noteDrag, true);
    dragBegan = false;
    resolve(times <= 0);
  };
});

api.endReceipt = () => endReceipt();
api.dragBegan = () => dragBegan;
