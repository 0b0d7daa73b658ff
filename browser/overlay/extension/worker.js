// The extension's service worker. axdrive attaches to it over the DevTools connection that it
// has already, calls the functions on `axdrive`, and hears of Stop through a binding.

/** @type {any} */
const scope = globalThis;
scope.importScripts('overlay.js');

/** The toolbar badge for each status, the most pressing first. */
const badges = {
  needs: { text: '!', color: '#f09000', title: 'The agent needs you. Click to stop it.' },
  working: { text: 'ON', color: '#6672ff', title: 'The agent is working. Click to stop it.' },
  active: { text: 'ON', color: '#6672ff', title: 'The agent is active. Click to stop it.' },
  stopped: { text: 'OFF', color: '#e5484d', title: 'The agent is stopped.' },
  done: { text: '✓', color: '#1fa866', title: 'The agent is done. Click to stop it.' },
};
const groupTitle = 'Agent';

/**
 * The agent's tabs, by axdrive's name for them. `id` is set once it has been offered the group.
 * @type {Map<string, {status: string, expiry: number, id?: number, group?: number}>}
 */
const driven = new Map();
/**
 * Chrome's own id for each name, once a page has answered.
 * @type {Map<string, number>}
 */
const tabIds = new Map();

/** Changes to groups run in turn, so that a window gets only one. */
let grouping = Promise.resolve();
const inTurn = (/** @type {() => Promise<unknown>} */ change) => (grouping = grouping.then(change).then(() => {}, () => {})); // the tab may have closed

/** A tab that the person has pinned or grouped stays where it is. */
const join = (/** @type {string} */ name, /** @type {number} */ id) => inTurn(async () => {
  const entry = driven.get(name), tab = await chrome.tabs.get(id);
  if (!entry || entry.id === id) return;
  entry.id = id;
  const groups = await chrome.tabGroups.query({ windowId: tab.windowId });
  const ours = groups.find(group => [...driven.values()].some(other => other.group === group.id))?.id;
  if (tab.pinned || (tab.groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE && tab.groupId !== ours)) return;
  entry.group = await chrome.tabs.group(ours === undefined ? { tabIds: id, createProperties: { windowId: tab.windowId } } : { tabIds: id, groupId: ours });
  await chrome.tabGroups.update(entry.group, { title: groupTitle, color: 'purple' });
});

/** @param {string} name */
function release(name) {
  const entry = driven.get(name);
  if (!entry) return;
  clearTimeout(entry.expiry);
  driven.delete(name);
  drawBadge();
  inTurn(async () => {
    if (entry.id !== undefined && (await chrome.tabs.get(entry.id)).groupId === entry.group) await chrome.tabs.ungroup(entry.id);
  });
}

function drawBadge() {
  const statuses = [...driven.values()].map(entry => entry.status);
  const badge = Object.entries(badges).find(([status]) => statuses.includes(status))?.[1];
  chrome.action.setBadgeText({ text: badge?.text ?? '' });
  chrome.action.setTitle({ title: badge?.title ?? '' });
  if (badge) chrome.action.setBadgeBackgroundColor({ color: badge.color });
}

/** Runs in a page. Only the agent's tab is ever sent a scene, which tells it from others at the same address. */
const answerWhenShown = (/** @type {string} */ key, /** @type {string} */ name) =>
  addEventListener(key + 'show', () => chrome.runtime.sendMessage(name), { once: true });

scope.axdrive = {
  /** Takes the status of some tabs, where '' lets one go. So does silence for the length of the lease. */
  update(/** @type {Record<string, string>} */ statuses, /** @type {number} */ lease) {
    for (const [name, status] of Object.entries(statuses)) {
      const entry = driven.get(name) ?? { status, expiry: 0 }, id = tabIds.get(name);
      if (status && id !== undefined && !driven.has(name)) join(name, id); // it was only slow, or the computer slept
      clearTimeout(entry.expiry);
      driven.set(name, Object.assign(entry, { status, expiry: setTimeout(release, lease, name) }));
      if (status) continue;
      release(name);
      tabIds.delete(name);
    }
    drawBadge();
    return grouping;
  },

  /** Runs the overlay's script in a tab. DevTools does not tell a tab's id, so at first it goes by address. */
  async deliver(/** @type {string} */ name, /** @type {string} */ address, /** @type {string} */ key) {
    const known = tabIds.get(name);
    const ids = known !== undefined ? [known] : (await chrome.tabs.query({ discarded: false })).filter(tab => tab.url === address && !tab.frozen).map(tab => Number(tab.id));
    await Promise.allSettled(ids.flatMap(tabId => [
      chrome.scripting.executeScript({ target: { tabId }, injectImmediately: true, func: axdriveOverlay, args: [key] }),
      chrome.scripting.executeScript({ target: { tabId }, injectImmediately: true, func: answerWhenShown, args: [key, name] }),
    ]));
  },
};

chrome.runtime.onMessage.addListener((name, { tab }) => {
  if (tab?.id === undefined) return;
  tabIds.set(name, tab.id);
  join(name, tab.id);
});
chrome.action.onClicked.addListener(() => scope.axdriveStop?.(''));
chrome.action.setBadgeTextColor({ color: '#fff' });
drawBadge();
