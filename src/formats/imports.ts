import { posix } from 'node:path';
import { withoutExtension } from './file-kinds.js';

export const SCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/;
export const PYTHON = /\.pyi?$/;
const SPECIFIER = /\b(?:from|import|require|mock)\s*(?:\(\s*)?['"]([^'"\n]+)['"]/g;

/** A file's path as imports give it: some files stand for their folder, and Go imports only folders. */
export function toModulePath(path: string): string {
  if (path.endsWith('.go') && path.includes('/')) return posix.dirname(path);
  return withoutExtension(path).replace(/\/(index|__init__|mod)$/, '');
}

/** What JavaScript or TypeScript imports, as it is written. */
export function scriptSpecifiers(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), ([, specifier = '']) => specifier);
}

/** The modules that one line of Python may name, with slashes, and the folder that they are first looked for in. */
export function pythonImport(path: string, line: string): { names: string[]; folder: string; isRelative: boolean } {
  const [, dots = '', from = '', list = ''] = /^\s*(?:from (\.*)([\w.]*) )?import ([^#]*)/.exec(line) ?? [];
  const members = list.split(',').flatMap((item) => /[\w.]+/.exec(item) ?? []);
  const names = [from, ...members.map((member) => (from ? `${from}.${member}` : member))];
  return {
    names: names.filter((name) => name !== '').map((name) => name.replaceAll('.', '/')),
    folder: posix.join(posix.dirname(path), '../'.repeat(Math.max(0, dots.length - 1))),
    isRelative: dots !== '',
  };
}
