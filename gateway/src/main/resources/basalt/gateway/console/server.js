// Calls to the node that served the page.

export const SILENT = 'The server does not answer.';

class Failure extends Error {
  /** The status is 0 if no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
    this.mayPass = status === 0 || status >= 500;
  }
}

/** A page's address may hold a password, with which no request can be made. */
export const urlOf = (path) => new URL(path, new URL('console/', location.origin + location.pathname));

export const pathOf = (table, part) => `tables/${encodeURIComponent(table)}/${part}`;

function contentOf(response) {
  const type = response.headers.get('Content-Type') ?? '';
  if (type.includes('json')) return response.json();
  return type.includes('octet-stream') ? response.arrayBuffer() : response.text();
}

/** Returns the answer, or throws a Failure. A frozen server keeps its sockets open, so every call has a limit. */
export async function ask(path, { method = 'GET', body, patienceMillis = 10_000, control = new AbortController() } = {}) {
  const timer = setTimeout(() => control.abort(), patienceMillis);
  let response;
  let content;
  try {
    response = await fetch(urlOf(path), {
      method,
      signal: control.signal,
      ...(body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }),
    });
    content = await contentOf(response);
  } catch {
    throw new Failure(SILENT, 0);
  } finally {
    clearTimeout(timer);
  }
  // The same address now gives the sign-in page.
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Failure(String(content).trim(), response.status);
  return content;
}
