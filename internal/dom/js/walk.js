// One pass over the rendered tree, without recursion, that writes the records of record.js and these:
//
//   version \t lastId \t cut \t unseen \t address \t title    the first line
//   T text, t text                                 a run of text, on screen or off
//   ~ role \t id                                   an element that was passed over, as it is off screen
//   L name                                         the open element labels a control of this name

/**
 * @typedef {object} WalkOptions
 * @property {number} budget how many records to write before leaving out what is off screen
 * @property {boolean} blind nobody asks what is on screen, so nothing is measured while the budget lasts
 * @property {number} unless the version at which to answer '' instead
 * @property {number} keep the id of an element to print whatever it is, with a budget of its own
 * @property {number[] | null} clip the part of the viewport that shows, as left, top, right and bottom
 */

/** An item up to this tall is read whole if any of it shows, so that it is the same item in every read. */
const maxItemHeight = 400;
const maxOptions = 2000;
/** A folded panel often keeps a few pixels of padding, through which nothing can be read. */
const minWindowHeight = 10;

/** @type {never[]} */
const noChildren = [];

/** An element whose children are being walked. */
class WalkLevel {
  /**
   * @param {ElementFacts} facts
   * @param {WalkLevel | null} parent
   * @param {Clip} clip
   */
  constructor(facts, parent, clip) {
    this.facts = facts;
    this.element = facts.element;
    this.parent = parent;
    /** The part of the viewport in which its children can show. */
    this.clip = clip;
    this.style = facts.style;
    /** @type {(ElementFacts | TextFacts)[]} */
    this.children = noChildren;
    this.next = 0;
    this.visible = true;
    this.choosy = false;
    this.block = false;
    this.recorded = false;
    /** Whether its text is on screen: 1, 0, or -1 if that takes measuring. */
    this.sight = -1;
    this.small = false;
    this.pointer = false;
    /** Whether its cursor says that it can be dragged. */
    this.grip = false;
    this.delegates = false;
    // How its text reads, once that has been asked.
    this.secret = /** @type {boolean | null} */ (null);
    this.keepsLines = /** @type {boolean | null} */ (null);
    /** @type {boolean} */
    this.scanned = parent !== null && parent.scanned;
    /** @type {boolean} */
    this.faded = parent !== null && parent.faded;
    /** @type {boolean} */
    this.inControl = parent !== null && parent.inControl;
    /**
     * Whether its text is in a name already.
     * @type {boolean}
     */
    this.quoted = parent !== null && parent.quoted;
  }
}

class PageWalk extends RunWriter {
  /** @param {WalkOptions} options */
  constructor(options) {
    super(options);
    const { budget, keep, clip } = options;
    /** @type {Clip} */
    this.view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    if (clip) this.view = narrowClip(this.view, { left: clip[0], top: clip[1], right: clip[2], bottom: clip[3] }, true, true);
    this.allowance = budget;
    this.focused = focusedElement();
    this.keep = elementsById.get(keep)?.deref();
    /**
     * Far-away elements that must be entered all the same.
     * @type {Set<Element>}
     */
    this.strays = new Set();
    /** @type {Set<Element>} */
    this.aroundKept = new Set();
    for (let at = this.keep ?? null; at; at = parentOf(at)) this.aroundKept.add(at);
  }

  /** @param {ElementFacts} root */
  walk(root) {
    const outside = new WalkLevel(root, null, this.view);
    let level = this.enter(root, outside) ?? outside;
    while (level.parent) {
      if (level.next === level.children.length) {
        if (level.block || level.recorded) this.endRun();
        if (level.recorded) this.out += '\n>';
        level = level.parent;
        continue;
      }
      const child = level.children[level.next++];
      if (child instanceof ElementFacts) level = this.enter(child, level) ?? level;
      else if (level.visible && !level.quoted) this.addText(child, level);
    }
  }

  /**
   * Records an element, and returns its level if its children are to be walked.
   * @param {ElementFacts} facts
   * @param {WalkLevel} parent
   */
  enter(facts, parent) {
    const { element, tag, traits, style } = facts;
    if (parent.quoted && parent.inControl && this.isTrimming(facts, 0)) return null;
    if (traits & tagTrait.undrawn || (traits & tagTrait.shape && parent.inControl && !clickListeners.has(element))) return null;
    const display = style.display;
    const boxless = display === 'contents';
    if (display === 'none' || (parent.choosy && !boxless && !Element.prototype.checkVisibility.call(element))) {
      numberOf(element); // so that it is not taken for new when it shows
      return null;
    }
    const visible = style.visibility === 'visible';
    if (tag === 'br') return visible ? this.endRun() : null;
    const level = new WalkLevel(facts, parent, parent.clip);
    const leaf = (traits & tagTrait.leaf) !== 0;
    const inline = boxless || (!(traits & (tagTrait.leaf | tagTrait.block)) && (display === 'inline' || display === 'ruby'));
    level.visible = visible;
    level.choosy = (traits & tagTrait.choosy) !== 0 || (boxless && parent.choosy);
    level.block = !inline && !display.startsWith('inline') || tag === 'text';

    let box = null;
    // Measuring is the costliest step, and what is in the flow of a short or a far-away parent is where that is.
    if (boxless || (parent.sight >= 0 && (inline || (parent.sight === 0 || parent.small) && !leaf && keepsToFlow(facts, parent.small)))) {
      level.sight = parent.sight;
      level.small = parent.small;
    } else if (!this.blind || this.budget <= 0) {
      box = this.place(level, parent, style, inline);
    }
    const mayPass = level.sight === 0 && !level.small && this.budget <= 0 && !boxless && (!inline || tag === 'a');
    if (mayPass && this.passOver(level, tag, box)) return null;

    let states = '', attrs = '';
    if (!inline && (box || !(traits & tagTrait.plain) || mayHideContent(facts))) {
      if (!level.faded && style.opacity === '0' && style.pointerEvents === 'none' && !leaf) {
        level.faded = true;
        level.sight = 0;
        states = ' transparent';
      }
      if (!leaf) {
        if (style.contentVisibility === 'hidden') return null;
        attrs = this.cropChildren(level, tag, style, box);
      }
    }
    if (level.visible) {
      if (!this.record(level, parent, tag, style, box, inline, states, attrs)) return level;
    } else if (level.block) this.endRun();
    if (leaf) {
      if (element instanceof HTMLSelectElement && level.visible) this.addOptions(element, level);
      if (element instanceof HTMLImageElement && element.useMap) this.addAreas(element, level);
      return level;
    }
    if (!inline && !level.block && this.run) this.run += ' ';
    level.children = facts.children();
    if (tag === 'details' && attr(element, 'open') === null) {
      // What has no box cannot be asked whether it is drawn.
      level.children = level.children.filter(child => child instanceof ElementFacts && child.style.display !== 'contents');
    }
    return level;
  }

  /**
   * Whether an element within a control holds nothing but the control's name and its looks.
   * @param {ElementFacts} facts
   * @param {number} depth
   * @returns {boolean}
   */
  isTrimming(facts, depth) {
    const plain = !(facts.kinds & ~(attrKind.classes | attrKind.style)) && facts.traits & tagTrait.trim && depth < 8;
    if (!plain || clickListeners.has(facts.element) || facts.element === this.keep) return false;
    for (const child of facts.children()) if (child instanceof ElementFacts && !this.isTrimming(child, depth + 1)) return false;
    return true;
  }

  /**
   * Measures an element, and notes whether it is on screen.
   * @param {WalkLevel} level
   * @param {WalkLevel} parent
   * @param {CSSStyleDeclaration} style
   * @param {boolean} inline
   */
  place(level, parent, style, inline) {
    const { element } = level, box = plainBox(rectOf(element));
    const empty = box.top === box.bottom || box.left === box.right;
    let within = !empty && boxWithin(box, level.clip);
    if (!within && !inline && level.clip !== this.view && boxMeets(box, this.view)) {
      // A pane does not cut what is positioned against something outside it.
      const position = style.position;
      if (position === 'fixed') level.clip = this.view;
      else if (position === 'absolute' && element instanceof HTMLElement) {
        const anchor = offsetParentOf(element);
        let at = parent;
        while (at.parent && at.element !== anchor) at = at.parent;
        level.clip = at.clip;
      }
      within = !empty && boxWithin(box, level.clip);
    }
    level.sight = level.faded ? 0 : within ? 1 : boxMeets(box, level.clip) ? -1 : 0;
    level.small = box.bottom - box.top <= maxItemHeight && (parent.small || (level.sight !== 0 && !empty && scrollHeightOf(element) <= maxItemHeight));
    return box;
  }

  /**
   * Leaves out an element that is off screen, unless something in it is not.
   * @param {WalkLevel} level
   * @param {string} tag
   * @param {Clip | null} box
   */
  passOver(level, tag, box) {
    const { element } = level;
    if (this.aroundKept.has(element) || tag === 'tbody' || tag === 'thead' || tag === 'tfoot' || (box && spillsInto(element, box, level.clip))) return false;
    if (!level.scanned) findStrays(level.facts, this.view, this.strays);
    level.scanned = true;
    if (this.strays.has(element)) return false;
    const id = numberOf(element); // so that what it holds is not taken for new
    this.endRun();
    this.cut = true;
    this.out += `\n~${!level.visible ? '' : attr(element, 'role') ? roleOf(element) : tag === 'li' ? 'listitem' : tag === 'tr' ? 'row' : ''}`;
    if (this.allowance) this.out += `\t${id}`;
    return true;
  }

  /**
   * Narrows the clip if an element cuts its content, and returns its attribute if it scrolls.
   * @param {WalkLevel} level
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Clip | null} box
   */
  cropChildren(level, tag, style, box) {
    const overflow = style.overflow;
    // The viewport takes the root's overflow, or else the body's.
    if (overflow === 'visible' || tag === 'html' || (tag === 'body' && level.parent?.style.overflow === 'visible')) {
      if (level.sight === 0 && !level.faded && box && spillsInto(level.element, box, level.clip)) level.sight = -1;
      else if (level.sight === 1 && !level.small) level.sight = -1;
      return '';
    }
    const [across, down = across] = overflow.split(' ');
    box ??= plainBox(rectOf(level.element));
    level.clip = narrowClip(level.clip, box, across !== 'visible', down !== 'visible');
    const unseen = unseenOf(level.element, true, true, style);
    if (!unseen) return '';
    if (level.sight === 1) level.sight = -1;
    if (down !== 'visible' && box.bottom - box.top < minWindowHeight) level.clip = emptyClip;
    if (scrollHeightOf(level.element) > maxItemHeight || scrollWidthOf(level.element) > 10 * maxItemHeight) level.small = false;
    /** @type {(overflow: string) => boolean} */
    const scrolls = overflow => overflow === 'auto' || overflow === 'scroll';
    return recordAttr('scroll', unseenOf(level.element, scrolls(across), scrolls(down), style));
  }

  /**
   * Writes an element's record if it needs one, and returns whether its children may be read.
   * @param {WalkLevel} level
   * @param {WalkLevel} parent
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {Clip | null} box
   * @param {boolean} inline
   * @param {string} states
   * @param {string} attrs
   */
  record(level, parent, tag, style, box, inline, states, attrs) {
    let { element, facts } = level;
    let flags = level.sight !== 0 ? recordFlag.onScreen : 0;
    const labelled = tag === 'label' && element instanceof HTMLLabelElement ? element.control : null;
    if (labelled && standsInFor(element, labelled)) {
      element = labelled;
      facts = new ElementFacts(labelled, null);
      tag = 'input';
    } else if (tag === 'input' && labelsOf(element).some(label => standsInFor(label, element))) {
      return false;
    }
    const { kinds } = facts;
    let role = facts.role();
    if ((tag === 'object' || tag === 'embed') && frameIds.has(element)) role = 'iframe';

    let control = controlRoles.has(role);
    if (control) {
      level.pointer = level.inControl = role !== 'listbox' && role !== 'treeitem' && role !== 'combobox';
    } else if (labelled && !clickListeners.has(element)) {
      level.pointer = level.inControl = true;
    } else if (level.inControl) {
      control = clickListeners.has(element) && !labelled;
    } else {
      const { cursor } = style;
      level.pointer = cursor === 'pointer';
      level.grip = cursor === 'grab' || cursor === 'move';
      const own = level.pointer && (!parent.pointer || declaresPointer(element));
      const invites = invitesClicks(element, role, attrs ? 0 : kinds, own);
      // A listener on a whole section of the page is there for the things in it.
      const section = invites && !own && !inline && rectOf(element).height > maxItemHeight && holdsControls(element);
      control = (invites && !section) || (parent.delegates && level.block && tag !== 'p' && isRepeated(element));
      level.delegates = (invites && !level.pointer && clickListeners.has(element)) || (parent.delegates && !control && /^([ou]l|table|tbody)$/.test(tag));
    }
    if (element === this.keep) {
      flags |= recordFlag.kept;
      this.budget = this.allowance;
    }
    if (kinds & attrKind.inert) states += ' inert';
    if (level.block && takesDrops(element)) states += ' droppable';
    let dragged = (kinds & attrKind.draggable) !== 0 && attr(element, 'draggable') === 'true';
    if (level.grip && !parent.grip && !dragged && !is(element, 'html, body, [draggable=true] *')) {
      dragged = true;
      states += ' draggable';
    }
    let muted = mutedRoles.has(role);
    if (muted) {
      const named = (kinds & attrKind.naming) !== 0 && !level.inControl && hasAriaName(element);
      muted = !(control || dragged || named || attrs || states || flags & recordFlag.kept);
      if (!muted) role = control ? 'clickable' : attrs ? 'scrollable' : role === 'paragraph' ? role : 'generic';
    }
    control ||= dragged;
    // A custom element is inline unless it is styled, even one that is a whole card.
    if (muted && !level.block && !labelled && ((inline && !tag.includes('-')) || !firstElementOf(element))) return true;

    // A wrapper on a line of text is written only if it may be one of a row of cards.
    const repeated = (muted || role === 'generic') && !level.inControl && tag !== 'p' && tag !== 'dd' && tag !== 'dt' && firstElementOf(element) !== null && isRepeated(element);
    if (muted && !level.block && !labelled && !repeated) return true;
    if (repeated) flags |= recordFlag.repeated;
    this.endRun();
    level.recorded = true;
    if (muted) {
      if (repeated && kinds & attrKind.classes) states = classStatesOf(attr(element, 'class') ?? '').join(' ');
      this.out += `\n<${flags}\t${facts.id()}\t\t\t${states}`;
      if (labelled && hasVisibleBox(labelled) && Math.abs(rectOf(labelled).top - rectOf(element).top) < 100) this.out += `\nL${recordField(nameOf(labelled, roleOf(labelled)))}`;
      return true;
    }

    const isItem = itemRoles.has(role) || role === 'listitem' || role === 'list';
    const plainName = role === 'link' || role === 'heading' ? plainNameOf(facts) : '';
    const name = plainName || (!isItem || kinds & attrKind.naming || facts.traits & tagTrait.shape ? nameOf(element, isItem ? 'generic' : role) : '');
    level.quoted = plainName !== '' || (name !== '' && !isItem && (role === 'heading' || controlRoles.has(role)) && namedFromContent(element, role));
    attrs = recordAttrs(element, tag, role, name) + attrs;
    if (control) flags |= recordFlag.control;
    if (control && !name && (controlRoles.has(role) && role !== 'clickable' || !showsWords(element))) attrs += recordAttr('hint', hintOf(element));
    if ((role === 'dialog' || role === 'alertdialog') && is(element, ':modal, [aria-modal=true]')) flags |= recordFlag.modal;
    if (role === 'iframe' && box) attrs += recordAttr('window', frameWindow(element, box, level.clip));
    const editable = role === 'textbox' || role === 'searchbox' || (role === 'combobox' && isEditingHost(element));
    if (editable) flags |= recordFlag.editable;
    this.budget--;
    this.out += `\n<${flags}\t${facts.id()}\t${role}\t${recordField(name)}\t${statesOf(element, role, kinds, this.focused)}${states}${attrs}`;
    return role !== 'iframe' && !(editable && isSecret(element));
  }

  /**
   * Writes the record of a part that has no box of its own, and shows when its whole does.
   * @param {Element} part
   * @param {string} role
   * @param {WalkLevel} whole
   */
  addPart(part, role, whole) {
    const name = part instanceof HTMLOptionElement ? scrub(squeeze(part.label)) : nameOf(part, role);
    const flags = recordFlag.control | (whole.sight !== 0 ? recordFlag.onScreen : 0);
    this.budget--;
    this.out += `\n<${flags}\t${idOf(part)}\t${role}\t${recordField(name)}\t${statesOf(part, role, 0, null)}${recordAttrs(part, tagOf(part), role, name)}\n>`;
  }

  /**
   * @param {HTMLSelectElement} select
   * @param {WalkLevel} level
   */
  addOptions(select, level) {
    if (isSecret(select)) return;
    let count = 0;
    for (const option of select.options) {
      if (option.selected || (!option.hidden && (++count <= maxOptions || select === this.keep))) this.addPart(option, 'option', level);
      else if (!option.hidden) this.out += '\n~option';
    }
  }

  /**
   * @param {HTMLImageElement} image
   * @param {WalkLevel} level
   */
  addAreas(image, level) {
    const map = selectIn(rootOf(image), `map[name="${CSS.escape(image.useMap.slice(1))}"]`)[0];
    if (map && level.visible) for (const area of selectIn(map, 'area[href]')) this.addPart(area, 'link', level);
  }
}

api.walk = (/** @type {WalkOptions} */ options) => {
  const root = document.documentElement && mirrorOf(document.documentElement);
  if (options.unless === mirrorVersion) return '';
  const walk = new PageWalk(options);
  if (root) walk.walk(root);
  const scroller = document.scrollingElement;
  const unseen = scroller ? unseenOf(scroller, true, true, styleOf(document.body ?? scroller)) : '';
  return `${mirrorVersion}\t${lastId}\t${Number(walk.cut)}\t${unseen}\t${recordField(scrub(location.href))}\t${recordField(scrub(document.title))}${walk.out}`.toWellFormed();
};
