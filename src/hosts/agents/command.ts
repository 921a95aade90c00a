import { isRecord } from '../../base/records.js';
import { splitLines } from '../../formats/text.js';
import type { HostFailure, Usage } from '../host.js';
import type { Adapter, EventReader, Update } from './adapter.js';
import { parseEvent } from './events.js';

const SCHEMA_FILE = 'reply.schema.json';

/** Any program. Its standard output is its reply, but for the JSON lines by which it tells us of other things. */
export const command: Adapter = {
  program: '',
  installRemedy: 'Check hosts.command.argv.',
  loginRemedy: 'Check the key that the program in hosts.command.argv uses.',
  launch: ({ access, args, model, schema, scratch }) => ({
    args,
    env: { LL_ACCESS: access, LL_MODEL: model, LL_SCHEMA_FILE: schema && `${scratch}/${SCHEMA_FILE}` },
    files: schema && { [SCHEMA_FILE]: JSON.stringify(schema) },
  }),
  reader,
};

const REPORTABLE = [
  'auth',
  'quota',
  'rate_limit',
  'misconfigured',
  'unreachable',
  'server',
  'timeout',
  'overflow',
  'refusal',
  'denied',
] as const;

// EX_TEMPFAIL and EX_NOPERM of sysexits.h.
const KIND_BY_EXIT: Readonly<Record<number, HostFailure['kind']>> = { 75: 'rate_limit', 77: 'auth' };

function reader(): EventReader {
  let failure: HostFailure | undefined;
  const used = { requests: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };
  return {
    read(event): Update | undefined {
      if (event.type === 'error') failure = toFailure(event) ?? failure;
      if (event.type === 'activity' && typeof event.message === 'string') return { activity: event.message };
      if (event.type !== 'usage') return undefined;
      for (const [key, amount] of Object.entries({ requests: 1, ...event })) {
        if (Object.hasOwn(used, key) && Number.isFinite(amount) && amount > 0) used[key as keyof Usage] += amount;
      }
      return { usage: { ...used } };
    },
    end({ exitCode, stdout }) {
      if (exitCode === 0 && failure === undefined) return { ok: true, value: replyIn(stdout) };
      const kind = KIND_BY_EXIT[exitCode ?? 0];
      failure ??= kind && { kind, message: `exit code ${exitCode}` };
      return failure && { ok: false, failure };
    },
  };
}

/** Undefined for an error line of some other program's, such as a test runner's. */
function toFailure({ kind, message, retry_after_seconds: wait }: Record<string, unknown>): HostFailure | undefined {
  const known = REPORTABLE.find((one) => one === kind);
  return (
    known && {
      kind: known,
      message: typeof message === 'string' ? message : '',
      ...(typeof wait === 'number' && wait >= 0 && { retryAfterMs: wait * 1000 }),
    }
  );
}

function replyIn(stdout: string): string {
  const isNotice = (event: unknown): boolean =>
    isRecord(event) && (event.type === 'usage' || event.type === 'activity');
  return splitLines(stdout)
    .filter((line) => !isNotice(parseEvent(line)))
    .join('\n')
    .trim();
}
