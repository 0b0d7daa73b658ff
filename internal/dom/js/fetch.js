// Requests and local storage on behalf of Go. The page's hooks and its service worker see none of it.

/** @type {Map<string, AbortController>} */
const runningFetches = new Map();

/** @param {string} base64 */
function bytesFromBase64(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @type {(blob: Blob) => Promise<string>} */
const blobToBase64 = blob => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ''));
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(blob);
});

/**
 * The body of a response, or null as soon as it is known to be over the limit.
 * @param {Response} response
 * @param {number} limit
 */
async function boundedBody(response, limit) {
  if (!response.body) return new Blob();
  if (Number(response.headers.get('content-length')) > limit) return null;
  const reader = response.body.getReader(), chunks = [];
  for (let size = 0; size <= limit; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks);
    chunks.push(value);
    size += value.length;
  }
  return null;
}

/** @typedef {{id: string, url: string, method: string, headers: [string, string][], body: string, cache: RequestCache, limit: number}} FetchOrder */

/** @param {FetchOrder} order */
function requestFor({ url, method, headers, body, cache }) {
  try {
    const request = new Request(url, { method, headers, cache, body: body ? bytesFromBase64(body) : null, credentials: 'include', redirect: 'manual' });
    const dropped = headers.find(([name]) => !request.headers.has(name));
    if (dropped) throw new Error(`the header ${dropped[0]} is the browser's to set`);
    return request;
  } catch (error) {
    throw new Refusal(/** @type {Error} */ (error).message.replace(/^Failed to construct 'Request': /, ''));
  }
}

/** Makes one request, and follows no redirect. */
api.fetchOnce = (/** @type {FetchOrder} */ order) => {
  // A sandboxed document has an address on the origin, but not its cookies.
  if (URL.parse(order.url)?.origin !== origin && !order.url.startsWith('blob:')) return { problem: 'elsewhere' };
  return exchange(requestFor(order), order);
};

/**
 * @param {Request} request
 * @param {FetchOrder} order
 */
async function exchange(request, order) {
  const controller = new AbortController();
  runningFetches.set(order.id, controller);
  try {
    const response = await fetch(request, { signal: controller.signal });
    if (response.type === 'opaqueredirect') return { problem: 'redirect' };
    const body = order.method === 'HEAD' ? new Blob() : await boundedBody(response, order.limit);
    return body ? { status: response.status, headers: [...response.headers], body: await blobToBase64(body) } : { problem: 'large' };
  } catch {
    return { problem: 'network' };
  } finally {
    runningFetches.delete(order.id);
    controller.abort();
  }
}

api.abortFetch = (/** @type {string} */ id) => runningFetches.get(id)?.abort();

api.readStorage = () => Array.from({ length: localStorage.length }, (_, i) => localStorage.key(i) ?? '').sort()
  .map(name => ({ name, value: localStorage.getItem(name) }));

api.writeStorage = (/** @type {{name: string, value: string}[]} */ items) => {
  for (const { name, value } of items) {
    try {
      localStorage.setItem(name, value);
    } catch (error) {
      throw new Refusal(`the item ${JSON.stringify(name)} was not stored (${/** @type {Error} */ (error).name})`);
    }
  }
};
