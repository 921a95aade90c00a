import { withStorage } from './preference.js';
import { navigate } from './router.js';

// Storage belongs to one port, unlike a cookie, so no other server on this machine is sent the token.
const KEY = 'tiebreak.token';
const RETURN_KEY = 'tiebreak.return';
let fromLink: string | undefined;

/** Moves the launch link's token out of the address bar, to where a reload and another tab find it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.search).get('token');
  if (!token) return;
  fromLink = token;
  withStorage(() => localStorage.setItem(KEY, token));
  const wanted = withStorage(() => localStorage.getItem(RETURN_KEY));
  withStorage(() => localStorage.removeItem(RETURN_KEY));
  history.replaceState(null, '', location.pathname + location.hash);
  if (wanted && !location.hash) navigate(wanted, { replace: true });
}

/** Comes back to this address once the launch link is opened, in this tab or in another. */
export function awaitToken(): void {
  if (location.hash) withStorage(() => localStorage.setItem(RETURN_KEY, location.hash));
  addEventListener('storage', ({ key }) => key === KEY && location.reload());
}

export function fetchWithToken(url: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set('Authorization', `Bearer ${withStorage(() => localStorage.getItem(KEY)) ?? fromLink ?? ''}`);
  return fetch(url, { ...init, headers });
}
