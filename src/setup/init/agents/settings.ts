import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { TiebreakError } from '../../../base/errors.js';
import { isRecord } from '../../../base/records.js';
import { addToJsonc, type Dialect, parseJsonc } from '../../../formats/jsonc.js';
import { addToToml, parseToml } from '../../../formats/toml.js';
import { fs } from '../../../platform/fs.js';
import type { Project } from '../../../project/project.js';
import { textOf } from '../change.js';

/** An agent's settings file, as it is on disk. */
export interface Settings {
  readonly path: string;
  readonly exists: boolean;
  get(...keys: string[]): unknown;
  /** An edit of the file's text that adds a value, or items to a list. */
  adding(keys: readonly string[], value: unknown): (text: string) => string;
}

/** Reads TOML or JSON, by the name's ending. A missing file is an empty one. */
export function readSettings(project: Project, path: string, dialect: Dialect = {}): Settings {
  const isToml = path.endsWith('.toml');
  const text = textOf(project, path);
  const value = isToml ? parseToml(text ?? '', path) : parseJsonc(text ?? '', path, dialect);
  return {
    path,
    exists: text !== undefined,
    get: (...keys) => keys.reduce((outer, key) => (isRecord(outer) ? outer[key] : undefined), value),
    adding: (keys, added) => (current) => (isToml ? addToToml : addToJsonc)(current, path, keys, added),
  };
}

/** A link may lead to a person's own settings, which hold for all their projects. */
export function refuseLinkOut(project: Project, path: string): void {
  let nearest = join(project.root, path);
  while (!fs.existsSync(dirname(nearest)) || !fs.lstatSync(nearest, { throwIfNoEntry: false }))
    nearest = dirname(nearest);
  const top = fs.realpathSync(project.git?.top ?? project.root);
  const from = fs.existsSync(nearest) ? relative(top, fs.realpathSync(nearest)) : '..';
  if (from.split(sep)[0] !== '..' && !isAbsolute(from)) return;
  throw new TiebreakError('it is reached through a link that leads out of the project, or nowhere', {
    path,
    remedy: 'Replace the link with a copy, then try again.',
  });
}
