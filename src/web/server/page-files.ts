import { dirname, extname, join, sep } from 'node:path';
import type { Context } from 'hono';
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

interface PageFile {
  readonly type: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export type PageFiles = ReadonlyMap<string, PageFile>;

/** The page is served from memory, so that no request's path ever reaches the file system. */
export function readPageFiles(folder: string): PageFiles {
  const names = isFolder(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return new Map(
    names.flatMap((name) => {
      const type = TYPES[extname(name)];
      const path = `/${name.replaceAll(sep, '/')}`;
      return type ? [[path, { type, bytes: new Uint8Array(fs.readFileSync(join(folder, name))) }] as const] : [];
    }),
  );
}

export function servePage(context: Context, files: PageFiles): Response {
  const { path } = context.req;
  // A view's own address has no file: the page finds the view.
  const file = files.get(path) ?? (Object.hasOwn(TYPES, extname(path)) ? undefined : files.get('/index.html'));
  if (file) return sendFile(context, file, 200);
  if (files.size > 0) return refuse(context, 404, { message: 'no such file' });
  return refuse(context, 500, { message: 'the page is not built', remedy: 'Run `npm run build`, or install again.' });
}

export function sendFile(context: Context, { type, bytes }: PageFile, status: 200 | 401): Response {
  return context.body(bytes, status, { 'Content-Type': type });
}
