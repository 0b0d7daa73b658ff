// Checks on the real events, which stop input that is about to land on the wrong element.

/**
 * @typedef {object} Verdict
 * @property {boolean} [hovered] the pointer's last move was onto the element
 * @property {boolean} [received] the element got the press, or the text
 * @property {boolean} [clicked] it got the click too
 * @property {number} [stoppedAt] the other element that the input was kept from
 */

/** @type {Verdict} */
let verdict = {};
let liftGuard = () => {};
let verdictsGiven = 0;

/**
 * For a call that waits before it raises a guard. The result tells whether that is still wanted:
 * Go may give up on the call, and then asks for the verdict before there is a guard to lift.
 */
function guardWanted() {
  const given = verdictsGiven;
  return () => given === verdictsGiven;
}

/**
 * Watches trusted events until the guard is lifted. It lifts itself in case Go never does,
 * since it would stop the person's own input too.
 * @param {string[]} types
 * @param {(event: Event, target: Element) => void} watch
 */
function raiseGuard(types, watch) {
  liftGuard();
  // With no listeners to ask, the aim has to be trusted. Nothing there can move by script either.
  verdict = isScriptless() ? { hovered: true, received: true, clicked: true } : {};
  const listener = (/** @type {Event} */ event) => {
    const [target] = event.composedPath();
    if (event.isTrusted && target instanceof Element) watch(event, target);
  };
  for (const type of types) addEventListener(type, listener, true);
  const expiry = setTimeout(() => liftGuard(), 10_000);
  liftGuard = () => {
    clearTimeout(expiry);
    for (const type of types) removeEventListener(type, listener, true);
  };
}

/** @param {Event} event */
function stopEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const clickEvents = ['click', 'auxclick', 'contextmenu'];

/**
 * Lets a press through only if it is on the element. With null, the press is meant for a child
 * frame, and none should arrive here.
 * @param {Element | null} element
 */
function guardPress(element) {
  raiseGuard(['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'dblclick', ...clickEvents], (event, target) => {
    const hit = elementUnder(/** @type {MouseEvent} */ (event), target) ?? target;
    const onTarget = !!element && reaches(hit, element);
    if (event.type === 'pointermove') verdict.hovered = onTarget;
    else if (event.type === 'pointerdown' && !verdict.stoppedAt) {
      if (onTarget) verdict.received = true;
      // The second press of a double click may meet the same thing drawn again.
      else if (!verdict.received || (element && isAttached(element))) verdict.stoppedAt = idOf(hit);
    }
    if (event.type !== 'pointermove' && verdict.stoppedAt) stopEvent(event);
    else if (clickEvents.includes(event.type) && element && (onTarget || rendersInside(target, element))) verdict.clicked = true;
  });
}

/**
 * Lets keys and text through only while a field has the focus.
 * @param {Element} field
 */
function guardText(field) {
  raiseGuard(['keydown', 'keypress', 'beforeinput', 'textInput'], event => {
    const focused = focusedElement();
    if (hasFocusIn(field)) verdict.received = true;
    else {
      verdict.stoppedAt ??= idOf(focused ?? document.documentElement);
      stopEvent(event);
    }
  });
}

api.peekVerdict = (/** @type {number} */ id, /** @type {Point} */ point) => ({
  ...verdict,
  hovered: verdict.hovered && reaches(elementUnder(point), elementOf(id)),
});

api.verdict = () => {
  verdictsGiven++;
  liftGuard();
  return verdict;
};
