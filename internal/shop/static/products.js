// Search as you type, sorting, and adding to the cart.

const filters = /** @type {HTMLFormElement} */ (document.getElementById('filters'));
const results = /** @type {HTMLElement} */ (document.getElementById('results'));
const toast = /** @type {HTMLElement} */ (document.getElementById('toast'));
const count = /** @type {HTMLElement} */ (document.getElementById('count'));

let typing = 0;
let fading = 0;
let latest = 0;

async function search() {
  const turn = ++latest;
  const query = new URLSearchParams({ q: filters.q.value, sort: filters.sort.value });
  const cards = await (await fetch(`/products?${query}`)).text();
  if (turn === latest) results.innerHTML = cards;
}

filters.addEventListener('input', event => {
  clearTimeout(typing);
  typing = setTimeout(search, event.target instanceof HTMLSelectElement ? 0 : 250);
});

filters.addEventListener('submit', event => {
  event.preventDefault();
  clearTimeout(typing);
  search();
});

results.addEventListener('click', async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const response = await fetch('/api/cart', { method: 'POST', body: new URLSearchParams({ id: target.value }) });
  const added = await response.json();
  if (response.ok) count.textContent = added.count;
  toast.textContent = added.error ?? `${added.name} added to your cart`;
  clearTimeout(fading);
  fading = setTimeout(() => toast.replaceChildren(), 4000);
});
