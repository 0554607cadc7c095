// What the browser keeps through a reload. It may refuse, and the page then only forgets.

const PREFIX = 'basalt.';

/** Takes 'localStorage' or 'sessionStorage'. Returns an empty list if there is none. */
export function readList(storage, name) {
  try {
    const list = JSON.parse(window[storage].getItem(PREFIX + name));
    return Array.isArray(list) ? list : [];
  } catch {
    return [];
  }
}

export function writeList(storage, name, list) {
  try {
    if (list.length > 0) window[storage].setItem(PREFIX + name, JSON.stringify(list));
    else window[storage].removeItem(PREFIX + name);
  } catch {
    // It is full, or turned off.
  }
}
