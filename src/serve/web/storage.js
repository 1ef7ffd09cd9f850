// What outlasts a reload. Each tab has its own copy, and a new tab starts from the last one written.

const [OWN_STORE, LASTING_STORE] = ["sessionStorage", "localStorage"];
let hasWarnedOfStorage = false;

/** If the browser forbids storage, even reading `localStorage` throws. */
function withStore(store, use) {
  try {
    return use(window[store]);
  } catch {
    return null;
  }
}

const storedText = (store, key) => withStore(store, (it) => it.getItem(`sylver-judge ${key}`));

/** Whether it will still be there once this tab has closed. */
const isStored = (key, value) => storedText(LASTING_STORE, key) === JSON.stringify(value);

function store(key, value) {
  const text = JSON.stringify(value);
  const write = (name) => withStore(name, (it) => (it.setItem(`sylver-judge ${key}`, text), true));
  const [inOwn, inLasting] = [OWN_STORE, LASTING_STORE].map(write);
  // An older copy of the tab's own would hide the newer one.
  if (!inOwn && inLasting) withStore(OWN_STORE, (it) => it.removeItem(`sylver-judge ${key}`));
  if (inOwn || inLasting || hasWarnedOfStorage) return;
  hasWarnedOfStorage = true;
  complain("This browser's storage is full or turned off, so a reload would lose your game and your edits. Download your bot before you leave.");
}

/** Gives `use` what was stored, and says whether that worked. It may be damaged, or of another version. */
function restore(key, use) {
  const text = storedText(OWN_STORE, key) ?? storedText(LASTING_STORE, key);
  if (text === null) return false;
  try {
    use(JSON.parse(text));
  } catch {
    return false;
  }
  // From now on, what other tabs write is not this one's.
  withStore(OWN_STORE, (it) => it.setItem(`sylver-judge ${key}`, text));
  return true;
}
