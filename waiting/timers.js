// Sees the timers that an action sets, and the response bodies that it waits for. Only the page's
// own world can, so this runs there, and wraps those functions for the length of one action. The
// page may have redefined any built-in, so few are used, and nothing here may throw into the page.

/**
 * A line of callbacks that began with one cause.
 * @typedef {object} Chain
 * @property {boolean} certain it began with our input
 * @property {Record<string, true>} sites where its timers were set
 * @property {number} spare how many more ms it may spend repeating itself
 */

/** @typedef {{delay: number, site: string, at: number, chain?: Chain, again: boolean}} Timer */

// oxlint-disable-next-line no-unused-vars -- Go calls it
function timerWatch() {
  const longestTimer = 1100, longestRepeat = 250, repeatAllowance = 1000, clockTick = 1000, aftermath = 20;
  /** @type {Record<string, number>} */
  const usualDelay = { frame: 16, idle: 50 };
  const endings = ['transitionend', 'animationend'];
  const inputs = ['pointerover', 'pointermove', 'pointerdown', 'pointerup', 'click', 'dblclick', 'contextmenu', 'keydown', 'keyup', 'input',
    'change', 'focusin', 'wheel', 'scroll', 'dragover', 'drop', 'dragend', 'popstate', 'hashchange'];
  const page = /** @type {Record<string, any>} */ (/** @type {unknown} */ (window));
  const channel = new MessageChannel();

  /** @type {Record<string, Timer>} */
  let timers = {};
  /** @type {Record<string, {owner: Record<string, any>, real: Function, wrapper: Function}>} */
  let wrapped = {};
  /** @type {Chain | undefined} */
  let current;
  let active = false, drained = false, turn = 0, bodies = 0, adoptsBodiesUntil = 0, expiry = 0, wake = () => {};

  const real = (/** @type {string} */ name, /** @type {unknown[]} */ ...args) => (wrapped[name]?.real ?? page[name]).apply(window, args);
  /** @type {(certain: boolean) => Chain} */
  const newChain = certain => ({ certain, sites: {}, spare: certain ? repeatAllowance : 0 });

  /** A cause lasts to the end of its task, so that it covers promise callbacks. */
  function enter(/** @type {Chain | undefined} */ chain) {
    current = chain;
    if (chain) channel.port2.postMessage(++turn);
  }
  channel.port1.onmessage = ({ data }) => {
    if (data === turn) current = undefined;
    wake();
  };

  /**
   * The frame after the latest input, which the first drain need not wait for again.
   * @type {Promise<unknown> | undefined}
   */
  let headStart;
  let awaitsFrame = false;
  const nextFrame = () => new Promise(done => {
    real('setTimeout', done, 100);
    real('requestAnimationFrame', () => {
      awaitsFrame = false;
      real('setTimeout', done);
    });
  });

  function onInput(/** @type {Event} */ { type }) {
    enter(newChain(true));
    if (awaitsFrame || drained || (type !== 'pointerup' && type !== 'keyup' && type !== 'input')) return;
    awaitsFrame = true;
    headStart = nextFrame();
  }

  /** All that follows animations is one chain, so that a carousel is soon known for a clock. */
  let afterAnimation = newChain(false);
  const onEnding = () => enter(afterAnimation);

  /** Makes a timer part of a chain, unless it is too long or the chain has become a clock. */
  function claim(/** @type {Timer} */ timer, /** @type {Chain} */ chain) {
    const repeats = chain.sites[timer.site];
    if (repeats) chain.spare -= timer.delay > 4 ? timer.delay : 4;
    chain.sites[timer.site] = true;
    timer.chain = timer.delay > (repeats ? longestRepeat : longestTimer) || (repeats && chain.spare < 0) ? undefined : chain;
    timer.again ||= !timer.chain;
  }

  function callSite() {
    const lines = `${new Error().stack}`.split('\n');
    let site = '';
    for (let i = 3; i < lines.length && i < 7 && !lines[i].includes('watchedCallback'); i++) site += lines[i];
    return site;
  }

  /** @type {(kind: string, repeating: boolean) => (set: Function, self: unknown, args: any[]) => unknown} */
  const setter = (kind, repeating) => (set, self, args) => {
    const callback = args[0];
    // Schedulers such as React's go on with the work of an event in a message.
    const chain = current ?? (kind === 'timer' && !repeating && window.event instanceof MessageEvent && window.event.target instanceof MessagePort ? newChain(false) : undefined);
    if (!active || typeof callback !== 'function' || (!chain && (repeating || kind !== 'timer'))) return set.apply(self, args);
    const site = callSite();
    /** @type {Timer} */
    const timer = { delay: usualDelay[kind] ?? (+args[1] || 0), site, at: performance.now(), again: !!callback.name && site.includes(` ${callback.name} (`) };
    // The first tick of a shorter interval counts as a timer: RxJS debounces that way.
    if (chain && repeating && timer.delay >= clockTick) chain.sites[site] = true;
    if (chain) claim(timer, chain);
    args[0] = /** @this {unknown} */ function watchedCallback(/** @type {unknown[]} */ ...given) {
      const cause = active ? timer.chain : undefined;
      if (!repeating) delete timers[kind + id];
      else if (cause) claim(timer, cause);
      enter(cause);
      return callback.apply(this, given);
    };
    const id = set.apply(self, args);
    timers[kind + id] = timer;
    return id;
  };

  /** @type {(kind: string) => (clear: Function, self: unknown, args: any[]) => unknown} */
  const clearer = kind => (clear, self, args) => {
    if (timers[kind + args[0]]?.chain) channel.port2.postMessage(0);
    delete timers[kind + args[0]];
    return clear.apply(self, args);
  };

  /**
   * The network cannot tell a body that is slow from one that nobody reads. A read is kept as a
   * timer, which its response adopts.
   * @type {(read: Function, self: unknown, args: any[]) => Promise<unknown>}
   */
  const bodyReader = async (read, self, args) => {
    const key = `body${++bodies}`;
    /** @type {Timer} */
    const timer = (timers[key] = { delay: 0, site: key, at: performance.now(), again: false });
    // The page may learn of a response a moment after Go does.
    if (timer.at < adoptsBodiesUntil) claim(timer, newChain(false));
    try {
      return await read.apply(self, args);
    } finally {
      delete timers[key];
      if (active && timer.chain) enter(timer.chain);
    }
  };

  /** @type {Record<string, (real: Function, self: unknown, args: any[]) => unknown>} */
  const wrappers = {
    setTimeout: setter('timer', false), setInterval: setter('timer', true), requestAnimationFrame: setter('frame', false),
    clearTimeout: clearer('timer'), clearInterval: clearer('timer'), cancelAnimationFrame: clearer('frame'),
    requestIdleCallback: setter('idle', false), cancelIdleCallback: clearer('idle'),
    json: bodyReader, text: bodyReader, blob: bodyReader, arrayBuffer: bodyReader,
  };

  function isBusy() {
    for (const key in timers) if (timers[key].chain) return true;
    return false;
  }

  function end() {
    if (!active) return;
    real('clearTimeout', expiry);
    for (const name in wrapped) {
      const { owner, wrapper } = wrapped[name];
      if (owner[name] === wrapper) owner[name] = wrapped[name].real;
    }
    for (const type of endings) removeEventListener(type, onEnding, true);
    for (const type of inputs) removeEventListener(type, onInput, true);
    [active, timers, wrapped, current] = [false, {}, {}, undefined];
    wake();
  }

  return {
    end,

    begin() {
      end();
      if (matchMedia('(scripting: none)').matches) return; // no timer will ever fire
      for (const name in wrappers) {
        const owner = wrappers[name] === bodyReader ? page.Response?.prototype : page;
        try {
          const entry = { owner, real: owner[name], wrapper: new Proxy(owner[name], { apply: wrappers[name] }) };
          owner[name] = entry.wrapper;
          wrapped[name] = entry;
        } catch {
          // The page has removed or frozen this one; the others still serve.
        }
      }
      afterAnimation = newChain(false);
      for (const type of endings) addEventListener(type, onEnding, true);
      for (const type of inputs) addEventListener(type, onInput, { capture: true, passive: true });
      expiry = real('setTimeout', end, 60_000);
      [active, drained, awaitsFrame, headStart] = [true, false, false, undefined];
    },

    /**
     * Waits for the action's timers, or one frame if there are none, and says whether there were any.
     * Timers that were set since a response came are taken for its doing.
     * @param {number} [ago] how many ms ago Go heard of one
     * @param {number} [at] when it came, in ms since 1970
     */
    async drain(ago, at = Infinity) {
      if (!active) return false;
      const adoptLast = ago === undefined ? 0 : aftermath + (Date.now() - at > ago ? Date.now() - at : ago);
      let frame = drained ? undefined : headStart;
      drained = true;
      // The page's own turn at a response may still be queued, for however long its process is held up.
      if (adoptLast) {
        adoptsBodiesUntil = Infinity;
        frame = nextFrame().then(() => (adoptsBodiesUntil = performance.now() + 100));
      }
      for (const key in timers) {
        const timer = timers[key];
        if (!timer.chain && !timer.again && performance.now() - timer.at < adoptLast) claim(timer, newChain(false));
      }
      if (!isBusy()) {
        await (frame ?? nextFrame());
        return isBusy();
      }
      while (isBusy()) await new Promise(done => (wake = () => done(null)));
      return true;
    },
  };
}
