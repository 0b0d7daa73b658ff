/**
 * What Go wants shown. It is sent whole, on every change and once a second.
 * @typedef {object} Scene
 * @property {'working' | 'active' | 'done' | 'needs' | 'stopped'} status
 * @property {boolean} sending the agent's input is on its way
 * @property {{x: number, y: number}} [pointer]
 * @property {number} travel milliseconds that the pointer takes to get there
 * @property {boolean} hop it goes in a straight line
 * @property {number} clicks how many there have been
 * @property {number} lease milliseconds of silence after which Go is taken for dead
 * @property {boolean} hidden a screenshot is being taken
 */

/**
 * Draws the overlay, in an isolated world: axdrive's or the extension's. It is one function so that
 * both can deliver it, and does nothing until it is sent a scene. No markup is parsed and no style
 * element is made, so content policies and Trusted Types have nothing to refuse.
 * @param {string} key begins the type of each event to and from Go
 */
function axdriveOverlay(key) {
  const looks = {
    working: { text: 'Agent is working', colour: '#6672ff', glyph: 'M10 7.5v7l5.5-3.5z' },
    active: { text: 'Agent is active in this tab', colour: '#6672ff', glyph: 'M10 7.5v7l5.5-3.5z' },
    done: { text: 'Agent is done', colour: '#1fa866', glyph: 'M7.5 11.2l2.6 2.6 4.6-5.4-4.6 5.4z' },
    needs: { text: 'Agent needs you', colour: '#f09000', glyph: 'M11 7v4.2M11 15v.1' },
    stopped: { text: 'Agent is stopped', colour: '#e5484d', glyph: 'M8.8 8.8h4.4v4.4H8.8z' },
  };
  const css = `
    :host { all: initial !important; display: contents !important }
    :host::before, :host::after { content: none !important }
    .stage { all: initial; position: fixed; inset: 0; overflow: hidden; pointer-events: none; user-select: none; direction: ltr;
      font: 500 13px/1 system-ui, sans-serif; color: #f4f5f8 }
    .stage::backdrop, .stage:not(:popover-open) { display: none }
    .stage.hidden { opacity: 0 }
    .border, .glow { position: absolute; inset: 0 }
    .border { opacity: 0; transition: opacity .6s .6s }
    .working .border, .needs .border { opacity: 1; transition: opacity .15s }
    .glow { box-shadow: inset 0 0 0 2px var(--colour), inset 0 0 26px 2px color-mix(in srgb, var(--colour) 55%, transparent) }
    .bar { position: absolute; bottom: 18px; left: 0; right: 0; margin: auto; box-sizing: border-box; width: 286px; height: 40px;
      display: flex; align-items: center; gap: 9px; padding: 0 6px 0 15px; border-radius: 20px; white-space: nowrap;
      background: #1b1d26; box-shadow: 0 0 0 1px #ffffff30, 0 6px 20px #00000047 }
    .bar.top { top: 18px; bottom: auto }
    .stopped .bar { width: fit-content; padding-right: 17px }
    .dot { flex: none; width: 8px; height: 8px; border-radius: 50%; background: var(--colour); outline: 3px solid color-mix(in srgb, var(--colour) 30%, transparent) }
    .label { flex: 1; overflow: hidden; line-height: 20px }
    .stop { display: flex; align-items: center; gap: 6px; height: 28px; padding: 0 12px 0 11px; border-radius: 14px;
      background: #f4f5f8; color: #1b1d26; font-weight: 600; cursor: pointer; pointer-events: auto }
    .stop::before { content: ''; width: 8px; height: 8px; border-radius: 2px; background: #e5484d }
    .stop:hover { background: #ffdfe0 }
    .sending .stop, .hidden .stop { pointer-events: none }
    .stopped .stop { display: none }
    .pointer, .ripple { position: absolute; left: 0; top: 0; opacity: 0 }
    .pointer.placed { opacity: 1 }
    .done .pointer, .stopped .pointer { opacity: 0; transition: opacity .4s }
    .arrow { display: block; width: 28px; height: 28px; margin: -3px; transform-origin: 3px 3px; filter: drop-shadow(0 2px 3px #00000066);
      fill: var(--colour); stroke: #fff; stroke-width: 1.8; stroke-linejoin: round }
    .ripple { box-sizing: border-box; width: 56px; height: 56px; margin: -28px; border-radius: 50%; border: 3px solid var(--colour);
      background: color-mix(in srgb, var(--colour) 25%, transparent); box-shadow: 0 0 0 1px #ffffffb0 }
    @media print { .stage { display: none } }`;
  const svgNamespace = 'http://www.w3.org/2000/svg';
  const life = new AbortController();
  const calm = matchMedia('(prefers-reduced-motion: reduce)');

  /** @type {(type: string, handle: (event: any) => void) => void} */
  const on = (type, handle) => addEventListener(type, handle, { capture: true, signal: life.signal });
  /** @type {(name: string, ...children: Node[]) => HTMLElement} */
  const box = (name, ...children) => {
    const element = document.createElement('div');
    element.className = name;
    element.append(...children);
    return element;
  };
  if (!(document.createElement('div') instanceof HTMLElement)) return;
  // A slow extension may deliver the script after the protocol has.
  if (!dispatchEvent(new CustomEvent(key + 'ping', { detail: 'null', cancelable: true }))) return;

  const arrow = document.createElementNS(svgNamespace, 'svg');
  arrow.classList.add('arrow');
  arrow.appendChild(document.createElementNS(svgNamespace, 'path')).setAttribute('d', 'M3 3l20 8.2-8.6 3.2-3.2 8.6z');
  const label = new Text(), glow = box('glow'), ripple = box('ripple'), pointer = box('pointer', arrow);
  const stop = box('stop', new Text('Stop')), bar = box('bar', box('dot'), box('label', label), stop);
  const stage = box('stage', box('border', glow), bar, ripple, pointer);
  stage.popover = 'manual';
  const host = document.createElement('div'), icon = document.createElement('link');
  // The button takes no focus, so that the agent's Tab key goes where it would without it.
  host.ariaHidden = 'true';
  const root = host.attachShadow({ mode: 'closed' }), sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  root.append(stage);

  let nodes = 0;
  for (const walker = document.createTreeWalker(root); walker.nextNode(); ) nodes++;
  dispatchEvent(new FocusEvent(key + 'part', { relatedTarget: host, detail: nodes }));
  dispatchEvent(new FocusEvent(key + 'part', { relatedTarget: icon }));

  /** @type {Scene | undefined} */
  let scene;
  let expiry = setTimeout(remove, 10_000);

  // Staying on top

  /** Whatever entered the top layer last is drawn over the rest. */
  function raise() {
    if (!host.isConnected) return;
    stage.togglePopover(false);
    stage.togglePopover(true);
  }

  function mount() {
    if (!scene || !document.body) return;
    if (!host.isConnected) document.documentElement.append(host);
    stage.style.zoom = String(1 / document.documentElement.currentCSSZoom);
    stage.togglePopover(true);
  }

  function remove() {
    life.abort();
    clearTimeout(expiry);
    host.remove();
    removeBadge();
    dispatchEvent(new Event(key + 'gone'));
  }

  // Motion. It is all handed to the compositor, so no script runs between scenes.

  /** @type {Animation | undefined} */
  let journey;
  const pulse = glow.animate({ opacity: [1, .45] }, { duration: 1100, direction: 'alternate', iterations: Infinity, easing: 'ease-in-out' });
  const sway = arrow.animate({ rotate: ['0deg', '7deg', '0deg', '-7deg', '0deg'], easing: ['ease-out', 'ease-in', 'ease-out', 'ease-in'] },
    { duration: 3200, delay: 900, iterations: Infinity });
  pulse.cancel();
  sway.cancel();

  /** @type {(animation: Animation, wanted: boolean) => void} */
  function keep(animation, wanted) {
    if (!wanted || calm.matches) animation.cancel();
    else if (animation.playState !== 'running') animation.play();
  }

  /** A damped spring from 0 to 1, which overshoots a little. */
  const spring = (/** @type {number} */ t) => 1 - Math.exp(-7 * t) * (Math.cos(6 * t) + (7 / 6) * Math.sin(6 * t));

  /** @type {(to: {x: number, y: number}, duration: number, hop: boolean) => void} */
  function travel(to, duration, hop) {
    const from = new DOMMatrix(getComputedStyle(pointer).transform), dx = to.x - from.e, dy = to.y - from.f;
    const place = (/** @type {number} */ x, /** @type {number} */ y) => `translate(${x}px, ${y}px)`;
    journey?.cancel();
    pointer.style.transform = place(to.x, to.y);
    ripple.style.translate = `${to.x}px ${to.y}px`;
    if (!duration || calm.matches) return;
    // The curve bows toward the middle of the screen, and so stays on it.
    const inward = (innerWidth / 2 - to.x) * -dy + (innerHeight / 2 - to.y) * dx < 0 ? -1 : 1;
    const bow = hop ? 0 : .55 * inward;
    const frames = Array.from({ length: 40 }, (_, i) => {
      const along = hop ? 1 - (1 - i / 40) ** 3 : spring(i / 40), aside = bow * along * (1 - along);
      return place(from.e + dx * along - dy * aside, from.f + dy * along + dx * aside);
    });
    journey = pointer.animate({ transform: [...frames, pointer.style.transform] }, duration);
  }

  function click() {
    if (calm.matches) return;
    // The spring first reaches its target at about this share of its time.
    const arrival = .4 * Number(journey?.effect?.getTiming().duration);
    const delay = journey?.playState === 'running' ? Math.max(0, arrival - Number(journey.currentTime)) : 0;
    ripple.animate({ scale: [.15, 1], opacity: [1, .8, 0] }, { duration: 550, delay, easing: 'ease-out' });
    arrow.animate({ scale: [1, .8, 1] }, { duration: 220, delay });
  }

  /** A button under the agent's resting pointer would take the hover from the page. */
  function dodge(/** @type {{x: number, y: number}} */ { x, y }) {
    const { left, right, top, bottom } = bar.getBoundingClientRect(), room = 24;
    if (x > left - room && x < right + room && y > top - room && y < bottom + room) bar.classList.toggle('top');
  }

  // The badge on the tab's icon

  const plainIcon = '<g fill="none" stroke="#80868b" stroke-width="1.3"><circle cx="8" cy="8" r="6.3"/><ellipse cx="8" cy="8" rx="2.6" ry="6.3"/><path d="M2 8h12"/></g>';
  const iconAddress = (/** @type {string} */ shapes) =>
    'data:image/svg+xml,' + encodeURIComponent(`<svg xmlns="${svgNamespace}" viewBox="0 0 16 16">${shapes}</svg>`);
  let pageIcon = plainIcon, pageIconAddress = '', badgeIsOff = false;
  /** @type {Map<HTMLLinkElement, string | null>} the page's icons that are switched off, with their former `media` */
  const muted = new Map();
  const pageIcons = () => [...document.querySelectorAll('head > link[rel~=icon i]')].filter(link => link instanceof HTMLLinkElement).filter(link => link !== icon);

  /** Only an icon of the page's own origin is read, since the page can read it back from our link. */
  async function loadPageIcon() {
    const address = pageIcons().findLast(link => link.href.startsWith('data:') || link.href.startsWith(location.origin + '/'))?.href;
    if (badgeIsOff || !address || address === pageIconAddress) return;
    let data = (pageIconAddress = address);
    if (!address.startsWith('data:')) {
      const blob = await (await fetch(address, { mode: 'same-origin', cache: 'force-cache', signal: AbortSignal.timeout(1000) })).blob();
      if (!blob.type.startsWith('image/') || blob.size > 300_000) return;
      const reader = new FileReader();
      reader.readAsDataURL(blob);
      await new Promise(done => (reader.onloadend = done));
      data = String(reader.result);
    }
    pageIcon = `<image width="16" height="16" href="${data.replace(/[&<"]/g, mark => `&#${mark.charCodeAt(0)};`)}"/>`;
    drawBadge();
  }

  function drawBadge() {
    if (!scene || !document.head || document.readyState === 'loading' || badgeIsOff) return;
    const { colour, glyph } = looks[scene.status];
    const address = iconAddress(`${pageIcon}<g transform="translate(2.3 2.3) scale(.78)" stroke="#fff" stroke-linejoin="round" stroke-linecap="round">
      <circle cx="11" cy="11" r="6.4" fill="${colour}" stroke-width=".9"/><path d="${glyph}" fill="#fff" stroke-width="1.5" transform="translate(2.2 2.2) scale(.8)"/></g>`);
    icon.rel = 'icon';
    if (icon.getAttribute('href') !== address) icon.href = address;
    if (!icon.isConnected) document.head.append(icon);
    // Chrome keeps to the icon that it shows for as long as the page offers it.
    for (const link of pageIcons().filter(link => link.media !== 'not all')) {
      muted.set(link, link.getAttribute('media'));
      dispatchEvent(new FocusEvent(key + 'mute', { relatedTarget: link }));
      link.media = 'not all';
    }
  }

  function removeBadge() {
    badgeIsOff = true;
    // Chrome looks again when a link changes but not when one goes, so ours goes first.
    if (pageIcons().length) icon.remove();
    for (const [link, media] of muted) {
      if (media === null) link.removeAttribute('media');
      else link.media = media;
    }
    muted.clear();
    // Chrome keeps the last icon that loaded, so a page without one is first given a plain one.
    if (!icon.isConnected) return;
    icon.href = iconAddress(plainIcon);
    setTimeout(() => icon.remove(), 300);
  }

  // Scenes

  /** @param {Scene} next */
  function show(next) {
    const last = scene;
    scene = next;
    clearTimeout(expiry);
    expiry = setTimeout(remove, next.lease);
    stage.className = `stage ${next.status}${next.sending ? ' sending' : ''}${next.hidden ? ' hidden' : ''}`;
    stage.style.setProperty('--colour', looks[next.status].colour);
    label.data = looks[next.status].text;
    mount();
    // A dialog in a shadow root opens unheard, most likely during a step.
    if (last?.status === 'working' && next.status !== 'working') raise();

    if (next.pointer && (next.pointer.x !== last?.pointer?.x || next.pointer.y !== last.pointer.y)) {
      const to = { x: next.pointer.x + (visualViewport?.offsetLeft ?? 0), y: next.pointer.y + (visualViewport?.offsetTop ?? 0) };
      if (last && !last.pointer) travel({ x: innerWidth / 2, y: innerHeight - 60 }, 0, true);
      pointer.classList.add('placed');
      travel(to, last ? next.travel : 0, next.hop);
      dodge(to);
    }
    if (last && next.clicks !== last.clicks) click();
    keep(pulse, next.status === 'working' || next.status === 'needs');
    keep(sway, !!next.pointer && (next.status === 'active' || next.status === 'needs'));
    drawBadge();
    // During a step, the request would be taken for one that the action caused.
    if (next.status !== 'working') loadPageIcon().catch(() => {});
  }

  /** @type {(what: string, handle: (detail: any) => void) => void} */
  const hear = (what, handle) => on(key + what, event => {
    event.preventDefault();
    handle(JSON.parse(event.detail));
  });
  hear('show', show);
  hear('hide', hide => stage.classList.toggle('hidden', hide));
  hear('remove', remove);
  hear('ping', () => {});
  on('pagehide', event => event.isTrusted && remove());
  on('DOMContentLoaded', mount);
  on('fullscreenchange', raise);
  on('securitypolicyviolation', event => {
    if (!badgeIsOff && event.disposition === 'enforce' && event.effectiveDirective === 'img-src' && event.blockedURI === 'data') removeBadge();
  });
  on('toggle', event => event.newState === 'open' && event.target instanceof Element && event.target.matches(':modal, :popover-open') && raise());

  // Stop goes by where a press lands and not by its target, since a modal dialog makes the button inert.
  let pressed = false;
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    on(type, (/** @type {MouseEvent} */ event) => {
      if (!event.isTrusted || !scene || scene.sending) return;
      if (type === 'pointerdown') {
        const { left, right, top, bottom } = stop.getBoundingClientRect();
        pressed = event.button === 0 && event.x >= left && event.x < right && event.y >= top && event.y < bottom;
        if (pressed) dispatchEvent(new Event(key + 'stop'));
      }
      if (!pressed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === 'pointerup') setTimeout(() => (pressed = false));
    });
  }
}
