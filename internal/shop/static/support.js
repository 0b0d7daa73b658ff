// The support chat. An answer arrives as lines of JSON: words, then a picture.

const form = /** @type {HTMLFormElement} */ (document.getElementById('ask'));
const log = /** @type {HTMLElement} */ (document.getElementById('log'));
const send = /** @type {HTMLButtonElement} */ (form.querySelector('button'));

/** @type {(className: string, textContent: string) => HTMLElement} */
const say = (className, textContent) => log.appendChild(Object.assign(document.createElement('p'), { className, textContent }));

/**
 * @param {string} message
 * @param {HTMLElement} bubble
 */
async function streamAnswer(message, bubble) {
  const { body } = await fetch('/api/chat', { method: 'POST', body: new URLSearchParams({ message }) });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk, rest = ''; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    for (const { text, image, alt } of lines.map(line => JSON.parse(line))) {
      bubble.append(image ? Object.assign(new Image(360, 120), { src: image, alt }) : text);
    }
    bubble.normalize();
    log.scrollTop = log.scrollHeight;
  }
}

form.addEventListener('submit', async event => {
  event.preventDefault();
  const message = form.message.value;
  form.reset();
  say('question', message);
  const bubble = say('answer', '');
  send.disabled = true;
  bubble.ariaBusy = 'true';
  await streamAnswer(message, bubble).catch(() => bubble.append('The connection was lost. Please ask again.'));
  bubble.ariaBusy = null;
  send.disabled = false;
});
