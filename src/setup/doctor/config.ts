import { resolve } from 'node:path';
import type { Diagnostic } from '../../base/diagnostics.js';
import { isWithinEdits } from '../../base/edit-distance.js';
import { TiebreakError } from '../../base/errors.js';
import { isRecord } from '../../base/records.js';
import { configFormat } from '../../formats/generated/config.js';
import { isFolder } from '../../platform/files.js';
import { fs } from '../../platform/fs.js';
import { CONFIG_PATH, LOCAL_PATH, readConfigFile } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import { asError, asWarning, type Examination, type Finding } from './check.js';

// Elsewhere an unknown key may be another tool's, and is named only when it is close to one of ours.
const OUR_SECTIONS = ['workflow', 'hosts'];

export function examineConfig(root: string, project: Project | TiebreakError): Examination {
  const file = readConfigFile(root);
  const inFile = strayKeys(file?.settings).map((stray) => asWarning({ ...stray, path: file?.path }));
  if (project instanceof TiebreakError) {
    return { summary: 'does not load', findings: [asError(project.diagnostic), ...inFile] };
  }
  // The loaded config keeps unknown keys, so those that the shared file lacks are personal ones.
  const personal = strayKeys(project.config)
    .filter((stray) => !inFile.some(({ message }) => message === stray.message))
    .map((stray) => asWarning({ ...stray, path: LOCAL_PATH }));
  return {
    summary: file?.path ?? 'none',
    findings: [...(file ? shadowed(root, file.path) : [missing(project)]), ...inFile, ...personal],
  };
}

function missing({ root, config }: Project): Finding {
  const remedy = 'Run `tiebreak init`.';
  return isFolder(resolve(root, config.issues.base_dir))
    ? asWarning({ message: `there is no ${CONFIG_PATH}, so the defaults apply`, remedy })
    : asError({ message: 'there is no project here: no config and no issues', remedy });
}

function shadowed(root: string, used: string): Finding[] {
  const path = 'll-config.json';
  if (used === path || !fs.existsSync(resolve(root, path))) return [];
  return [asWarning({ path, message: `it is not read, since ${used} exists`, remedy: 'Merge it into that file.' })];
}

/** The keys in some settings that were probably meant for Tiebreak, and that it does not read. */
function strayKeys(settings: unknown, schema: unknown = configFormat.schema(), path: string[] = []): Diagnostic[] {
  const known = listProperties(schema);
  if (!isRecord(settings)) return [];
  return Object.entries(settings).flatMap(([key, value]) => {
    if (Object.hasOwn(known, key)) return strayKeys(value, known[key], [...path, key]);
    // A map, such as a host's steps, takes any key.
    const ofAnyKey = isRecord(schema) && schema.additionalProperties;
    if (isRecord(ofAnyKey)) return strayKeys(value, ofAnyKey, [...path, key]);
    const meant = inOurSection(key, known) ?? Object.keys(known).find((name) => isNear(key, name));
    if (meant === undefined && !OUR_SECTIONS.includes(path[0] ?? '')) return [];
    const remedy = meant ? `Did you mean ${[...path, meant].join('.')}?` : 'docs/configuration.md lists the keys.';
    return [
      {
        message: `${[...path, key].join('.')} is not a key that Tiebreak reads`,
        remedy: /^api.?key$/i.test(key) ? 'Remove it, and put the key in the environment or in .env.' : remedy,
      },
    ];
  });
}

/** For a key that stands one level too high: `host` for `workflow.host`. */
function inOurSection(key: string, known: Record<string, unknown>): string | undefined {
  const section = [...OUR_SECTIONS, 'openai'].find((name) => Object.hasOwn(listProperties(known[name]), key));
  return section && `${section}.${key}`;
}

function isNear(typed: string, name: string): boolean {
  const [a = '', b = ''] = [typed, name].map((key) => key.toLowerCase().replace(/[\s_-]/g, ''));
  return isWithinEdits(b.length < 8 ? 1 : 2, a, b);
}

function listProperties(schema: unknown): Record<string, unknown> {
  return isRecord(schema) && isRecord(schema.properties) ? schema.properties : {};
}
