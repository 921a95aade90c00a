// Who may talk to the server, and what a browser may do with its replies.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { type PageFiles, sendFile } from './page-files.js';
import { refuse } from './route.js';

const HEADERS = {
  'Content-Security-Policy': [
    ...["default-src 'none'", "script-src 'self'", "style-src 'self'", "img-src 'self' data:", "font-src 'self'"],
    ...["connect-src 'self'", "base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'"],
  ].join('; '),
  'Cache-Control': 'no-store',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

// All that the page which says how to get in needs. They hold nothing of the project.
const SIGN_IN_FILES = new Set(['/sign-in.js', '/sign-in.css', '/icon.svg']);

export interface Access {
  readonly port: number;
  readonly token: string;
  /** Stands for the token once. It goes on the browser's command line, which other users of the machine can read. */
  readonly ticket: string;
}

export const withHeaders: MiddlewareHandler = async (context, next) => {
  await next();
  for (const [name, value] of Object.entries(HEADERS)) context.res.headers.set(name, value);
};

/** Refuses another site's page, and a name of theirs that was pointed at this machine. */
export function sameOriginOnly({ port }: Access): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return async (context, next) => {
    const host = context.req.header('Host')?.toLowerCase() ?? '';
    const remedy = 'Open the link that `tiebreak ui` printed.';
    if (!hosts.includes(host)) return refuse(context, 403, { message: 'this is not the address of the app', remedy });
    const origin = context.req.header('Origin') ?? `http://${host}`;
    const site = context.req.header('Sec-Fetch-Site') ?? 'none';
    // Another port of this machine is the same site, but not the same origin.
    const isForeignCall = context.req.path.startsWith('/api/') && site !== 'same-origin' && site !== 'none';
    if (origin !== `http://${host}` || isForeignCall) {
      return refuse(context, 403, { message: 'the request came from another site', remedy });
    }
    return next();
  };
}

/**
 * A route needs the token in an `Authorization` header, which the page takes from the launch link. Browsers send a
 * cookie to every port of a host, so the cookie holds another secret, which opens only the page's own files.
 */
export function tokenOnly({ port, token, ticket }: Access, files: PageFiles): MiddlewareHandler {
  // Two projects may be open at once.
  const cookie = `tiebreak-${port}`;
  const pass = digest(`page ${token}`).toString('base64url');
  const tickets = new Set([ticket]);
  return async (context, next) => {
    const offered = context.req.method === 'GET' && context.req.path === '/' ? context.req.query('token') : undefined;
    if (offered !== undefined && tickets.delete(offered)) return context.redirect(`/?token=${token}`, 303);
    if (same(offered, token)) {
      setCookie(context, cookie, pass, { httpOnly: true, sameSite: 'Strict', path: '/' });
      return next();
    }
    if (SIGN_IN_FILES.has(context.req.path) || same(context.req.header('Authorization'), `Bearer ${token}`))
      return next();
    if (!context.req.path.startsWith('/api/') && same(getCookie(context, cookie), pass)) {
      // The page must not take a spent link's token for the one that it keeps.
      return offered === undefined ? next() : context.redirect('/', 303);
    }
    const signIn = context.req.path === '/' && files.get('/sign-in.html');
    if (signIn) return sendFile(context, signIn, 401);
    return refuse(context, 401, {
      message: 'the token is missing, or is from an earlier launch',
      remedy: 'Open the link that `tiebreak ui` printed.',
    });
  };
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

function same(offered: string | undefined, secret: string): boolean {
  return offered !== undefined && timingSafeEqual(digest(offered), digest(secret));
}
