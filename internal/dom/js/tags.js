// What a walk needs to know of an element by its tag.

const tagTrait = { leaf: 1, shape: 2, undrawn: 4, choosy: 8, prose: 16, block: 32, trim: 64, plain: 128, phrase: 256 };

const tagsByTrait = {
  // Its children are not part of the page.
  leaf: 'audio canvas embed frame iframe img input meter progress select textarea video',
  shape: 'circle ellipse line path polygon polyline rect use',
  undrawn: 'clipPath defs head link marker mask meta noscript pattern script style symbol template title',
  // It may leave a child undrawn for reasons that no style shows.
  choosy: 'details g maction math object semantics svg switch',
  // Running text, which pages do not move far with margins.
  prose: 'a abbr b br cite code dd dl dt em h2 h3 h4 i li p pre small span strong sub sup tbody td th tr',
  // It is inline as a rule, where a transform does nothing.
  phrase: 'a abbr b br cite code em i small span strong sub sup',
  // It has a box of its own even when it is displayed inline.
  block: 'svg text',
  // It only dresses up what a control says.
  trim: 'b circle code em g i line path polygon polyline rect small span strong sub sup svg use',
  // Pages seldom fade it out or make a pane of it.
  plain: 'dl dt h2 h3 h4 p td th tr',
};

/** @type {Map<string, number>} */
const traitsByTag = new Map();
for (const trait of /** @type {(keyof typeof tagTrait)[]} */ (Object.keys(tagTrait))) {
  for (const tag of wordSet(tagsByTrait[trait])) traitsByTag.set(tag, (traitsByTag.get(tag) ?? 0) | tagTrait[trait]);
}

/** @type {(tag: string) => number} */
const traitsOfTag = tag => traitsByTag.get(tag) ?? 0;
