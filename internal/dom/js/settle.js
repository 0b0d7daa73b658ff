// What an action sets going in the page: animations, scrolling, redrawing and passing messages.

/** In a sandbox without scripts, even an isolated world's timers and listeners never fire. */
const isScriptless = () => (scriptless ??= matchMedia('(scripting: none)')).matches;
let scriptless = /** @type {MediaQueryList | null} */ (null);

/** Resolves after the timers that are already due. @returns {Promise<void>} */
const nextTask = () => new Promise(done => (isScriptless() ? done() : setTimeout(done)));

/**
 * Resolves to true once the next frame has been drawn. A frame that is off screen draws none.
 * @returns {Promise<boolean>}
 */
const nextFrame = () => new Promise(done => {
  if (isScriptless()) return done(false);
  const overdue = setTimeout(done, 100, false);
  requestAnimationFrame(() => setTimeout(() => {
    clearTimeout(overdue);
    done(true);
  }));
});

const announcers = `[role=alert], [role=status], [role=alertdialog], [aria-live=polite], [aria-live=assertive], output,
  [class*=toast i], [class*=snack i], [class*=notif i], [class*=alert i], [class*=flash i]`;
const paintProperty = /olor$|^(background|boxShadow|textShadow|outline|filter|fill|stroke|textDecoration|border\w*Radius|offset$|easing$|composite$|computedOffset$)/;

const stirringEvents = ['scroll', 'pointerup', 'keyup', 'input'];

/** Follows one action from before its input until the page has come to rest. */
class Activity {
  /** @param {Element | null} target */
  constructor(target) {
    this.began = performance.now();
    this.target = target;
    this.attributes = this.readAttributes();
    // Neither mutations nor animations show through a shadow root, so those near the action are watched too.
    /** @type {Set<Document | ShadowRoot>} */
    this.roots = new Set([document]);
    closest(target, at => void this.roots.add(rootOf(at)));
    this.oldAnimations = new WeakSet(this.animations());
    /** @type {WeakSet<Node>} */
    this.touched = new WeakSet();
    /** @type {Map<string, HTMLElement>} */
    this.messages = new Map();
    /**
     * Short texts that nothing marks as messages, and how many more elements may be read for them.
     * @type {Map<string, HTMLElement>}
     */
    this.glimpses = new Map();
    this.looksLeft = 8;
    this.stirred = false;
    /** When the page first scrolled, and for how many frames it has been busy. */
    this.scrollBegan = 0;
    this.busyFrames = 0;
    /**
     * The frame after the latest input, which the first rest need not wait for again.
     * @type {Promise<boolean> | null}
     */
    this.headStart = null;
    this.awaitsFrame = false;

    this.observer = new MutationObserver(records => this.mutated(records));
    for (const root of this.roots) this.watch(root);
    for (const type of stirringEvents) addEventListener(type, this, { capture: true, passive: true });
    this.expiry = setTimeout(() => this.stop(), 60_000);
  }

  /** @param {Document | ShadowRoot} root */
  watch(root) {
    this.roots.add(root);
    this.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }

  /** @param {Event} event */
  handleEvent({ type }) {
    if (type !== 'scroll') {
      if (this.awaitsFrame || this.busyFrames) return;
      this.awaitsFrame = true;
      // What the input's own handlers change is drawn in that frame.
      requestAnimationFrame(() => (this.stirred = this.awaitsFrame = false));
      this.headStart = nextFrame();
      return;
    }
    this.scrollBegan ||= performance.now();
    this.stirred ||= performance.now() - this.scrollBegan < 1500;
  }

  /** @param {MutationRecord[]} records */
  mutated(records) {
    /** @type {Set<Element>} */
    const speakers = new Set();
    for (const { target, addedNodes, attributeName } of records.slice(0, 500)) {
      const element = target instanceof Element ? target : parentOf(target);
      if (!element) continue;
      // A clock redraws the same element, and so stirs the page only once.
      this.stirred ||= !this.touched.has(element) && this.busyFrames < 20;
      this.touched.add(element);
      for (const node of addedNodes.length < 4 ? [element, ...addedNodes] : []) {
        const root = node instanceof Element && shadowOf(node);
        if (root && !this.roots.has(root) && this.roots.size < 100) this.watch(root);
      }
      const region = Element.prototype.closest.call(element, announcers);
      if (region) speakers.add(region);
      else if (addedNodes.length < 4) {
        if (!attributeName || (element !== this.target && /^(hidden|class|style)$/.test(attributeName))) this.glimpse(addedNodes[0] instanceof Element ? addedNodes[0] : element);
        for (const node of addedNodes) {
          if (!(node instanceof Element)) continue;
          // A toast is fixed itself, or is alone in a tray that is.
          const alone = firstChildOf(element) === node && !node.nextSibling && records.length < 10;
          const floats = ((element === document.body || alone) && styleOf(node).position === 'fixed') || (alone && styleOf(element).position === 'fixed');
          const speaker = floats || is(node, announcers) ? node : Element.prototype.querySelector.call(node, announcers);
          if (speaker) speakers.add(speaker);
        }
      }
    }
    for (const speaker of speakers) {
      const text = this.messages.size < 20 && speaker instanceof HTMLElement && spokenText(speaker);
      if (text) this.messages.set(text, /** @type {HTMLElement} */ (speaker));
    }
  }

  /** @param {Element} element */
  glimpse(element) {
    if (!this.looksLeft || !(element instanceof HTMLElement) || element.isContentEditable) return;
    const { length } = textContentOf(element) ?? '';
    if (!length || length > 200) return;
    this.looksLeft--;
    const text = spokenText(element);
    if (text) this.glimpses.set(text, element);
  }

  animations() {
    return [...this.roots].flatMap(root => root.getAnimations());
  }

  /** Whether an animation is the action's, ends soon and may change what a read finds. */
  matters(/** @type {Animation} */ animation) {
    const left = timeLeft(animation);
    const element = animation.effect instanceof KeyframeEffect && !animation.effect.pseudoElement && animation.effect.target;
    if (this.oldAnimations.has(animation) || !(left > 0 && left < 1500) || !element || !firstChildOf(shadowOf(element) ?? element)) return false;
    return animatedProperties(animation).some(name => !paintProperty.test(name));
  }

  /** Waits a frame, or for animations, and says whether the page was busy meanwhile. */
  async rest() {
    const { headStart } = this;
    this.headStart = null;
    this.stirred &&= headStart !== null;
    await (headStart ?? nextFrame());
    const running = this.animations().filter(animation => this.matters(animation));
    for (const animation of running) this.oldAnimations.add(animation);
    const longest = Math.max(0, ...running.map(timeLeft));
    if (longest) await Promise.race([Promise.allSettled(running.map(animation => animation.finished)), new Promise(done => setTimeout(done, longest + 50))]);
    this.busyFrames++;
    return this.stirred || longest > 0;
  }

  readAttributes() {
    const { target } = this;
    return new Map(target ? Element.prototype.getAttributeNames.call(target).map(name => [name, attr(target, name) ?? '']) : []);
  }

  stop() {
    clearTimeout(this.expiry);
    this.observer.disconnect();
    for (const type of stirringEvents) removeEventListener(type, this, true);
    if (activity === this) activity = null;
  }

  /** What a diff of the page cannot show. */
  report() {
    const now = this.readAttributes();
    const changed = [...new Set([...this.attributes.keys(), ...now.keys()])].filter(name => now.get(name) !== this.attributes.get(name));
    const hush = (/** @type {string} */ name) => name === 'value' || (this.target && isSecret(this.target));
    const gone = (/** @type {Map<string, HTMLElement>} */ said) => [...said].filter(([text, speaker]) => !spokenText(speaker).includes(text)).map(([text]) => scrub(text));
    return {
      messages: gone(this.messages), glimpses: gone(this.glimpses),
      attributes: changed.slice(0, 6).map(name => ({ name, value: hush(name) ? '' : scrub(now.get(name) ?? ''), removed: !now.has(name) })),
    };
  }
}

/**
 * The text of a message that can be seen and is short enough to be one.
 * @param {HTMLElement} speaker
 */
function spokenText(speaker) {
  if (!isAttached(speaker) || (textContentOf(speaker) ?? '').length > 2000 || !Element.prototype.checkVisibility.call(speaker, { visibilityProperty: true })) return '';
  if (isSecret(speaker) || typeof speaker.innerText !== 'string') return '';
  return scrub(speaker.innerText).replace(/\s+/g, ' ').trim();
}

/** @type {Activity | null} */
let activity = null;

api.beginActivity = (/** @type {number} */ id) => {
  activity?.stop();
  activity = new Activity(elementsById.get(id)?.deref() ?? null);
};

api.rest = () => (activity ??= new Activity(null)).rest();

api.traces = () => activity?.report() ?? {};

api.endActivity = () => activity?.stop();

api.nextFrame = nextFrame;
