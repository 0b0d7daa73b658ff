// File inputs, and the files that a page shows.

/** @type {(element: Element | null | undefined) => element is HTMLInputElement} */
const isFileInput = element => element instanceof HTMLInputElement && element.type === 'file';

/**
 * The input that last asked for files. Pages often make one for a single click and never attach it.
 * @type {HTMLInputElement | undefined}
 */
let askingInput;

api.holdAskingInput = (/** @type {number} */ id) => {
  const input = elementsById.get(id)?.deref();
  if (isFileInput(input)) askingInput = input;
};

/** @param {number} id */
function fileInputById(id) {
  const input = elementsById.get(id)?.deref();
  if (!isFileInput(input) || !(isAttached(input) || input === askingInput)) throw new Gone();
  return input;
}
api.fileInput = fileInputById;

/** The id of the file input that an element is, labels or wraps; or 0 if only a click can tell. */
api.fileInputFor = (/** @type {number} */ id) => {
  const element = elementOf(id);
  const label = /** @type {HTMLLabelElement | null} */ (closest(element, at => at instanceof HTMLLabelElement));
  const inside = selectIn(element, 'input[type=file]');
  const input = [element, label?.control, inside.length === 1 ? inside[0] : null].find(isFileInput);
  return input ? idOf(input) : 0;
};

/** An input that the page cannot see, to try whether Chrome can read a path. */
api.spareFileInput = () => Object.assign(document.createElement('input'), { type: 'file', multiple: true });

/** @type {(input: HTMLInputElement) => {name: string, size: number}[]} */
const filesHeldBy = input => [...(input.files ?? [])].map(({ name, size }) => ({ name, size }));

api.readableFiles = (/** @type {HTMLInputElement} */ input) =>
  Promise.all([...(input.files ?? [])].map(file => file.slice(0, 1).arrayBuffer())).then(() => filesHeldBy(input), () => []);

/**
 * What an input held when the page was told of it. Many pages empty the input at once.
 * @type {{files?: ReturnType<typeof filesHeldBy>, listening: AbortController} | undefined}
 */
let handover;

/** Starts to watch an input, and says what stands in the way of giving it files. */
api.expectFiles = (/** @type {number} */ id, /** @type {number} */ count) => {
  const input = fileInputById(id);
  if (is(input, ':disabled')) throw new Refusal('the file input is disabled');
  if (input.webkitdirectory) throw new Refusal('the file input takes a folder, and only files can be uploaded');
  if (count > 1 && !input.multiple) throw new Refusal(`the file input takes one file, not ${count}`);
  handover?.listening.abort();
  const now = (handover = { files: /** @type {ReturnType<typeof filesHeldBy> | undefined} */ (undefined), listening: new AbortController() });
  for (const at of [window, input]) {
    at.addEventListener('input', () => void (now.files ??= filesHeldBy(input)), { capture: true, signal: now.listening.signal });
  }
};

/** Gives an input files by their bytes, for a Chrome that cannot read our disk. */
api.giveFiles = (/** @type {number} */ id, /** @type {{name: string, type: string, modified: number, data: string}[]} */ files) => {
  const input = fileInputById(id), transfer = new DataTransfer();
  for (const { name, type, modified, data } of files) transfer.items.add(new File([bytesFromBase64(data)], name, { type, lastModified: modified }));
  input.files = transfer.files;
  announceChange(input);
};

api.filesTaken = (/** @type {number} */ id) => {
  const input = elementsById.get(id)?.deref(), told = handover?.files;
  handover?.listening.abort();
  handover = undefined;
  if (!isFileInput(input)) return { told };
  const kinds = input.accept.toLowerCase().split(',').map(kind => kind.trim()).filter(Boolean);
  /** @type {(file: File) => boolean} */
  const fits = ({ name, type }) => kinds.some(kind => kind === '*/*' || (kind[0] === '.' ? name.toLowerCase().endsWith(kind) : kind === type || kind === type.replace(/\/.*/, '/*')));
  const unfit = kinds.length > 0 && ![...(input.files ?? [])].every(fits);
  return { told, held: filesHeldBy(input), emptied: isAttached(input) && !input.files?.length, accepts: unfit ? input.accept : '' };
};

/** @param {Element} element */
function ownSourceOf(element) {
  if (element instanceof HTMLImageElement) return element.currentSrc || element.src;
  if (element instanceof HTMLEmbedElement || element instanceof HTMLIFrameElement) return element.src;
  if (element instanceof HTMLObjectElement) return element.data;
  if (element instanceof HTMLInputElement && element.type === 'image') return element.src;
  if (element instanceof SVGImageElement) return URL.parse(element.href.baseVal, element.baseURI)?.href;
  return /^url\("(.*?)"\)/.exec(styleOf(element).backgroundImage)?.[1].replace(/\\(.)/g, '$1');
}

/** The address of the image or PDF that an element shows, or that the one such element in it does. */
api.sourceShownBy = (/** @type {number} */ id) => {
  const element = elementOf(id), inside = selectIn(element, 'img, image, embed, object, iframe');
  return ownSourceOf(element) || (inside.length === 1 && ownSourceOf(inside[0])) || '';
};
