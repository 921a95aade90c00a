// What stands behind a command: `npm test` is whatever package.json says, and `./ci.sh` whatever that file does.
// The command lines are only skimmed for names. What a variable or a glob names is not found.

import { posix } from 'node:path';
import { isRecord } from '../../../base/records.js';
import { collectFault } from '../../../decisions/index.js';
import { parseJson } from '../../../formats/json.js';
import { decodeText } from '../../../formats/utf8.js';
import type { Snapshot } from '../../../rules/index.js';

/** A script file, or one script or target within a file. */
export interface Source {
  readonly path: string;
  /** Absent for a whole file. */
  readonly part?: string;
  /** Undefined where there is no such part, as with a `pretest` that work must not add either. */
  readonly text: string | undefined;
}

const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/;
const INTERPRETER = /^((ba|da|z)?sh|node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php|source|\.)$/;
const WRAPPER =
  /^(\w+=.*|env|exec|time|timeout|\d+[smh]?|npx|uv|poetry|pdm|pipenv|bundle|run|cross-env|if|then|else|do|!)$/;
/** With these an interpreter reads its next word as data. */
const RUNS_NO_FILE = { shell: /^-[cn]$/, other: /^(-[cemp]|--check|--eval|--print)$/ };
/** Up to a rule's prerequisites, which are then followed as if they were asked for. */
const RULE_HEAD = /^[^\t\n][^:\n]*:(?= *\S)/gm;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** Everything that these commands run in a snapshot, as far as their words show. */
export async function findSources(snapshot: Snapshot, commands: readonly string[]): Promise<Source[]> {
  const found = new Map<string, Source>();
  const add = async (source: Source, body: string | undefined, folder: string): Promise<void> => {
    const key = JSON.stringify([source.path, source.part]);
    if (found.has(key)) return;
    found.set(key, source);
    if (body) await follow(body, folder);
  };
  const addPart = async (path: string, part: string): Promise<void> => {
    const text = await readPart(snapshot, { path, part });
    const body = path.endsWith('.json') ? text : text?.replace(RULE_HEAD, 'make ');
    await add({ path, part, text }, body, posix.dirname(path));
  };
  const follow = async (script: string, start: string): Promise<void> => {
    let folder = start;
    for (const [program = '', ...args] of simpleCommands(script)) {
      const names = args.filter((word) => !word.startsWith('-'));
      const after = (flag: RegExp): string | undefined => args.find((_, index) => flag.test(args[index - 1] ?? ''));
      const within = posix.join(folder, after(/^(-C|--prefix|--cwd|--dir)$/) ?? '.');
      if (program === 'cd' && /^[\w./-]+$/.test(names[0] ?? '')) folder = posix.join(folder, names[0] ?? '');
      if (PACKAGE_MANAGER.test(program)) {
        const scripts = names.map((name) => (name === 't' ? 'test' : name));
        for (const part of scripts.flatMap((name) => [`pre${name}`, name, `post${name}`]))
          await addPart(posix.join(within, 'package.json'), part);
      }
      if (program === 'make') {
        const file = after(/^-f$/);
        for (const name of file ? [file] : MAKEFILES)
          for (const part of names.length > 0 ? names : ['']) await addPart(posix.join(within, name), part);
      }
      const file = scriptFileOf(program, args);
      if (/sh$/.test(program) && args[0] === '-c') await follow(args.slice(1).join(' '), folder);
      if (file === undefined || posix.isAbsolute(file)) continue;
      const path = posix.join(folder, file);
      const text = await readPart(snapshot, { path });
      const isShell = /sh$/.test(program) || /^#!.*sh\b/.test(text ?? '') || path.endsWith('.sh');
      if (text !== undefined) await add({ path, text }, isShell ? text : undefined, folder);
    }
  };
  for (const command of commands) await follow(command, '.');
  return [...found.values()];
}

/** The text of a file, of a package's script, or of a makefile's rules for a target (its first rule for ''). */
export async function readPart(snapshot: Snapshot, { path, part }: Omit<Source, 'text'>): Promise<string | undefined> {
  const bytes = (await snapshot.read([path])).get(path);
  if (!bytes) return undefined;
  const text = (collectFault([], () => decodeText(bytes, path)) ?? bytes.toString('latin1')).replaceAll('\r\n', '\n');
  if (part === undefined) return text;
  if (path.endsWith('.json')) {
    const manifest = collectFault([], () => parseJson(text, path));
    const script = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts[part] : undefined;
    return typeof script === 'string' ? script : undefined;
  }
  const rules = [...text.replaceAll('\\\n', ' ').matchAll(/^([^\s.#:=][^:=\n]*):(?!=).*(?:\n+\t.*)*/gm)];
  const own = part === '' ? rules.slice(0, 1) : rules.filter(([, targets = '']) => targets.split(/\s+/).includes(part));
  return own.map(([rule]) => rule).join('\n') || undefined;
}

function scriptFileOf(program: string, args: readonly string[]): string | undefined {
  if (!INTERPRETER.test(posix.basename(program))) return program.includes('/') ? program : undefined;
  const first = args.findIndex((word) => !word.startsWith('-'));
  const runsNoFile = RUNS_NO_FILE[program.endsWith('sh') ? 'shell' : 'other'];
  return args.slice(0, first).some((flag) => runsNoFile.test(flag)) ? undefined : args[first];
}

/** The words of each command in a script, from its program on. */
function simpleCommands(script: string): string[][] {
  return script
    .replace(/(^|\s)#.*/g, '')
    .replaceAll('\\\n', ' ')
    .replace(/\$[({]MAKE[)}]/g, 'make')
    .split(/[\n;&|()]+/)
    .map((command) => {
      const words = command.replace(/^\s*[@+-]*|["']/g, '').match(/\S+/g) ?? [];
      return words.slice(
        Math.max(
          0,
          words.findIndex((word) => !WRAPPER.test(word)),
        ),
      );
    });
}
