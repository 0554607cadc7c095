// Builds elements, and brings the page up to date with them. Data only ever becomes text nodes.

/** The names of the handlers that each element was given. */
const handlerNames = new WeakMap();

const isShown = (child) => child !== undefined && child !== null && child !== false && child !== '';

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      node[name] = value;
      handlerNames.set(node, [...(handlerNames.get(node) ?? []), name]);
    } else if (value !== undefined && value !== false) {
      node.setAttribute(name, value === true ? '' : value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (isShown(child)) node.append(child);
  }
  return node;
}

/** An attribute that is a function is a handler. It may end up on another element, so must use its event's. */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const byId = (id) => document.getElementById(id);

/** An element with an id or a key is never reused for another, so no button changes its target under a finger. */
const kindOf = (node) => `${node.nodeName} ${node.id ?? ''} ${node.dataset?.key ?? ''}`;

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  // Whether a <details> is open is the reader's choice.
  for (const name of old.getAttributeNames()) {
    if (name !== 'open' && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of [...(handlerNames.get(old) ?? []), ...(handlerNames.get(fresh) ?? [])]) old[name] = fresh[name];
  handlerNames.set(old, handlerNames.get(fresh));
  updateChildren(old, fresh);
  return old;
}

function updateChildren(parent, model) {
  const spare = new Map();
  for (const node of [...parent.childNodes].reverse()) {
    const kind = kindOf(node);
    if (!spare.has(kind)) spare.set(kind, []);
    spare.get(kind).push(node);
  }
  const wanted = [...model.childNodes].map((fresh) => {
    const old = spare.get(kindOf(fresh))?.pop();
    return old ? update(old, fresh) : fresh;
  });
  for (const nodes of spare.values()) nodes.forEach((node) => node.remove());
  let place = parent.firstChild;
  for (const node of wanted) {
    if (node === place) place = place.nextSibling;
    else parent.insertBefore(node, place);
  }
}

/** Gives an element these children by the fewest changes, which keeps the focus, the selection and what is typed. */
export function show(parent, ...children) {
  const focused = document.activeElement;
  const around = focused?.closest('section');
  updateChildren(parent, html('div', {}, children));
  if (document.activeElement !== focused) {
    [focused, around].find((node) => node?.isConnected)?.focus({ preventScroll: true });
  }
}
