import { dirname, extname, join, sep } from 'node:path';
import type { Handler } from 'hono';
import { isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { refuse } from './route.js';

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** Where the build puts the page: beside the folder of this chunk. */
export function builtPage(): string {
  return join(dirname(__filename), '..', 'web');
}

/** Serves the page from memory, so that no request's path ever reaches the file system. */
export function pageFiles(folder: string): Handler {
  const names = isFolder(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = new Map(
    names.flatMap((name) => {
      const type = TYPES[extname(name)];
      const path = `/${name.replaceAll(sep, '/')}`;
      return type ? [[path, { type, bytes: new Uint8Array(fs.readFileSync(join(folder, name))) }] as const] : [];
    }),
  );
  return (context) => {
    const { path } = context.req;
    // A view's own address has no file: the page finds the view.
    const file = files.get(path) ?? (Object.hasOwn(TYPES, extname(path)) ? undefined : files.get('/index.html'));
    if (file) return context.body(file.bytes, 200, { 'Content-Type': file.type });
    if (files.size > 0) return refuse(context, 404, { message: 'no such file' });
    return refuse(context, 500, { message: 'the page is not built', remedy: 'Run `npm run build`, or install again.' });
  };
}
