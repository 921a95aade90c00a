import { relative, resolve } from 'node:path';
import { isRecord } from '../../base/records.js';
import type { HostResult } from '../host.js';

// An event's shape can change with any release of its CLI, so a field of another type reads as an empty one.

export type Fields = Readonly<Record<string, unknown>>;

interface EditTally {
  made(): void;
  refused(what: string): void;
  /** The result of a run that ended of its own accord with this text. */
  result(text: string): HostResult<string>;
}

/** The JSON object that a line of output holds, if it holds one and nothing else. */
export function parseEvent(line: string): Record<string, unknown> | undefined {
  const text = line.trim();
  if (!text.startsWith('{')) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    // Programs print other things between their events.
    return undefined;
  }
}

export function asRecord(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function asRecords(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Never negative or infinite, so that it cannot undo or swamp a count. */
export function asAmount(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;
}

/** A tool call in a few words. The CLIs name their tools differently, and their arguments much alike. */
export function toolActivity(tool: string, input: Fields, { edits, cwd }: { edits: boolean; cwd: string }): string {
  const file = asText(input.file_path ?? input.filePath ?? input.dir_path);
  const path = file && (relative(cwd, resolve(cwd, file)) || '.');
  if (edits) return `editing ${path || 'files'}`;
  if (input.command) return `running ${asText(input.command)}`;
  if (input.pattern) return `searching for ${asText(input.pattern)}`;
  return path ? `reading ${path}` : `using ${tool}`;
}

/** A CLI whose edits were all refused still reports success. One refusal among edits that were made is no failure. */
export function editTally(access: 'read' | 'edit'): EditTally {
  let edited = false;
  let refusal: string | undefined;
  return {
    made() {
      edited = true;
    },
    refused(what) {
      refusal = what;
    },
    result: (text) =>
      access === 'edit' && !edited && refusal !== undefined
        ? { ok: false, failure: { kind: 'denied', message: refusal } }
        : { ok: true, value: text.trim() },
  };
}
