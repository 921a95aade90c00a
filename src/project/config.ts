import { join } from 'node:path';
import { TiebreakError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { isRecord } from '../base/records.js';
import { findFrontmatter } from '../formats/frontmatter.js';
import { type Config, configFormat } from '../formats/generated/config.js';
import { parseJson } from '../formats/json.js';
import { checked } from '../formats/schema.js';
import { decodeText } from '../formats/utf8.js';
import type { Cache } from '../platform/cache.js';
import { readBytes } from '../platform/files.js';

export type { Config };

export const CONFIG_PATH = '.ll/ll-config.json';
export const LOCAL_PATH = '.ll/ll.local.md';
const SHARED_PATHS = [CONFIG_PATH, 'll-config.json'];
/** Every file that settings can come from. */
export const CONFIG_PATHS = [...SHARED_PATHS, LOCAL_PATH];

/** The project's root, or the files' bytes by path where they come from git. */
type Source = string | ReadonlyMap<string, Buffer>;

/** The config file under the frontmatter of `ll.local.md`, checked, with every default filled in. */
export async function loadConfig(source: Source, cache: Cache): Promise<Config> {
  const shared = readConfigFile(source);
  const settings = overlay({}, shared?.settings ?? {});
  // Checked alone first, so that a fault is laid at the right file.
  const config = checked(configFormat, settings, shared?.path ?? CONFIG_PATH);
  const local = await readLocalSettings(source, cache);
  return withPortablePaths(local ? checked(configFormat, overlay(settings, local), LOCAL_PATH) : config);
}

/** A folder typed on Windows, as `docs\issues`, is the same folder in every checkout. */
function withPortablePaths(config: Config): Config {
  const portable = (path: string): string => path.replaceAll('\\', '/');
  config.issues.base_dir = portable(config.issues.base_dir);
  config.decisions.log_path = portable(config.decisions.log_path);
  config.loops.loops_dir = portable(config.loops.loops_dir);
  return config;
}

/** The config file as written, with no defaults. */
export function readConfigFile(source: Source): { path: string; settings: Record<string, unknown> } | undefined {
  for (const path of SHARED_PATHS) {
    const text = readText(source, path);
    if (text === undefined) continue;
    // A full disk or a stray `>` leaves this, and the defaults would drop the project's commands and limits unseen.
    if (text.trim() === '') {
      const remedy = 'Restore it from git. To start again, delete it and run `tiebreak init`.';
      throw new TiebreakError('the config is empty', { path, remedy });
    }
    return { path, settings: asSettings(parseJson(text, path), path) };
  }
  return undefined;
}

async function readLocalSettings(source: Source, cache: Cache): Promise<Record<string, unknown> | undefined> {
  const text = readText(source, LOCAL_PATH) ?? '';
  const frontmatter = findFrontmatter(text);
  if (!frontmatter && /^---\s*[\r\n]\w+:/.test(text.trimStart())) {
    const remedy = 'Add a `---` line after its last key.';
    throw new TiebreakError('the frontmatter is never closed', { path: LOCAL_PATH, line: 1, remedy });
  }
  if (!frontmatter) return undefined;
  const cached = cache.read<Record<string, unknown>>('local-settings', frontmatter.yaml);
  if (cached) return cached;
  const { parseYaml } = await import('../formats/yaml.js');
  const parsed = parseYaml(frontmatter.yaml, { path: LOCAL_PATH, firstLine: frontmatter.open + 2, scalars: 'typed' });
  // Through JSON, so that a first read gives just what a cached one will.
  const settings = asSettings(JSON.parse(JSON.stringify(parsed ?? {})), LOCAL_PATH);
  cache.write('local-settings', frontmatter.yaml, settings);
  return settings;
}

function readText(source: Source, path: string): string | undefined {
  const bytes =
    typeof source === 'string'
      ? readBytes(join(source, path), { name: path, maxBytes: LIMITS.configBytes })
      : source.get(path);
  return bytes && decodeText(bytes, path);
}

function asSettings(value: unknown, path: string): Record<string, unknown> {
  if (isRecord(value)) return value;
  throw new TiebreakError('the settings are not a map', { path, remedy: 'Write them as keys with values.' });
}

/** Maps merge, null removes a key, and anything else replaces. */
function overlay(base: Record<string, unknown>, changes: Record<string, unknown>): Record<string, unknown> {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(changes)) {
    const old = merged.get(key);
    if (value === null) merged.delete(key);
    else merged.set(key, isRecord(value) ? overlay(isRecord(old) ? old : {}, value) : value);
  }
  return Object.fromEntries(merged);
}
