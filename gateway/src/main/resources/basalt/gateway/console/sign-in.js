// The sign-in page. It imports nothing, since the other scripts are only for those who have signed in.

const PATIENCE_MILLIS = 15_000;

const REFUSALS = {
  'by-password': 'The user name or password is wrong.',
  'by-token': 'The token is wrong, or has been replaced.',
  'by-certificate': 'This browser has shown no certificate that the server accepts.',
};

/** Returns why it failed, or nothing. */
async function signIn(form) {
  const fields = Object.fromEntries(new FormData(form));
  try {
    const response = await fetch(new URL('console/session', location.origin + location.pathname), {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: Object.keys(fields).length > 0 ? JSON.stringify(fields) : undefined,
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    return response.status === 401 ? REFUSALS[form.id] : await response.text();
  } catch {
    return 'The server does not answer.';
  }
}

addEventListener('submit', async (event) => {
  event.preventDefault();
  const refusal = document.getElementById('refusal');
  refusal.textContent = '';
  refusal.textContent = await signIn(event.target);
  if (refusal.textContent) event.target.querySelector('[type=password]')?.select();
  else location.reload();
});
