import { shellWord } from '../../formats/shell.js';
import { printValue } from './interpolate.js';
import { parseTemplate, type Reference, soleReference } from './references.js';
import { lookUp, type Scope, TemplateError } from './scope.js';
import type { Findings, Quoting } from './shell/cursor.js';
import { MARK, marksIn, replaceMarks } from './shell/cursor.js';
import { evaluatedMarks, fromName } from './shell/evaluated.js';
import { scanAction } from './shell/scan.js';

const EXPANSIONS: Readonly<Record<Exclude<Quoting, 'comment'>, (variable: string) => string>> = {
  bare: (variable) => `"${variable}"`,
  parameter: (variable) => `"${variable}"`,
  text: (variable) => variable,
  single: (variable) => `'"${variable}"'`,
  ansi: (variable) => `'"${variable}"$'`,
};

/** Run it as `runProcess(['bash', '-c', script], { env, input })`. */
interface ShellScript {
  readonly script: string;
  readonly env: Readonly<Record<string, string>>;
  /** What is too large for the environment. When present, it has to be the standard input of bash. */
  readonly input?: string;
}

// Linux takes 128 KiB in one argument or variable, and every program that the script starts inherits the variables.
const MOST_BYTES_PASSED = 64 * 1024;

// All on one line, so that bash's messages keep the line numbers of the action.
const READ_INPUT =
  'eval "$(cat)"; [ -n "$__tiebreak_script" ] || { echo "the values of the action did not arrive" >&2; exit 126; }; ' +
  'eval "$__tiebreak_script"';

/**
 * Prepares a shell action. Each reference becomes a shell variable, quoted for where it stands, so that bash never
 * parses a value. Only a `:raw` reference, or one that is the whole action, becomes part of the script.
 */
export function shellScript(action: string, scope: Scope): ShellScript {
  if (action.includes(MARK)) throw new TemplateError('the action holds a NUL byte', { remedy: 'Remove it.' });
  const sole = soleReference(action);
  if (sole && sole.mode !== 'shell') return deliver(resolveText(sole, scope), {});
  const parts = parseTemplate(action);
  if (parts.every((part) => typeof part === 'string')) return deliver(parts.join(''), {});

  const scan = scanAction(withRawValues(parts, scope));
  const { numbers, names } = evaluatedMarks(scan);
  const tested = operandsOfTest(scan);
  const variableNames = new Map<string, string>();
  const script = replaceMarks(scan.script, (mark) => {
    const reference = scan.references.get(mark);
    const quoting = scan.quoting.get(mark) ?? 'bare';
    if (!reference || quoting === 'comment') return '';
    const text = resolveText(reference, scope);
    if (numbers.has(mark)) requireNumber(reference, text);
    if (names.has(mark)) requireInert(reference, text);

    // Bare, the variable is one word already. In quotes, `:shell` is for a second shell that reads the text.
    const value = reference.mode === 'shell' && quoting !== 'bare' ? shellWord(text) : text;
    const name = variableNames.get(value) ?? `__tiebreak_${variableNames.size + 1}`;
    variableNames.set(value, name);
    const isNoWord = quoting === 'bare' && value === '' && reference.mode === 'data' && !tested.has(mark);
    return EXPANSIONS[isNoWord ? 'text' : quoting](`\${${name}}`);
  });
  return deliver(script, Object.fromEntries([...variableNames].map(([value, name]) => [name, value])));
}

/** Raw values go in before the scan, as their quotes count. In a comment, their second line would run. */
function withRawValues(parts: (string | Reference)[], scope: Scope): (string | Reference)[] {
  if (!parts.some((part) => typeof part !== 'string' && part.mode === 'raw')) return parts;
  const { quoting } = scanAction(parts);
  return parts.map((part, mark) =>
    typeof part === 'string' || part.mode !== 'raw' || quoting.get(mark) === 'comment'
      ? part
      : resolveText(part, scope),
  );
}

/** `[ -n ]` is true, so there an empty value has to stay a word. */
function operandsOfTest({ commands }: Findings): Set<number> {
  const tests = commands.map(({ words }) => fromName(words)).filter(([name]) => /^(\[|test)$/.test(name?.text ?? ''));
  return new Set(tests.flat().flatMap(({ text }) => marksIn(text)));
}

function resolveText(reference: Reference, scope: Scope): string {
  const text = printValue(lookUp(reference, scope));
  if (!text.includes(MARK)) return text;
  throw new TemplateError(`${reference.text} holds a NUL byte, which a shell cannot take`, {
    remedy: "Remove it where the value is made, as with tr -d '\\0', or pass the data in a file.",
  });
}

function requireNumber(reference: Reference, text: string): void {
  if (/^([+-]?\d+(\.\d+)?)?$/.test(text.trim())) return;
  throw new TemplateError(`${reference.text} is used in shell arithmetic, but is not a number`, {
    remedy: 'Give it a number, or add :raw if it is an expression to evaluate.',
  });
}

function requireInert(reference: Reference, text: string): void {
  const subscript = text.indexOf('[');
  if (subscript < 0 || !/[$`]|[<>]\(/.test(text.slice(subscript))) return;
  throw new TemplateError(`${reference.text} is used as a number or a variable's name, and bash would run part of it`, {
    remedy: 'Give it a plain number or name.',
  });
}

/** Gets a script and its variables to bash, whatever their size. */
function deliver(script: string, variables: Readonly<Record<string, string>>): ShellScript {
  const bytes = Object.values(variables).reduce(
    (sum, value) => sum + Buffer.byteLength(value),
    Buffer.byteLength(script),
  );
  if (bytes <= MOST_BYTES_PASSED) return { script, env: variables };
  // A variable inherited from an outer loop would stay exported, and no program could start with one so large.
  const assignments = Object.entries({ ...variables, __tiebreak_script: script }).map(
    ([name, value]) => `unset ${name}; ${name}=${shellWord(value)}\n`,
  );
  // Node's pipes are sockets. A top-level bash that finds one on its input takes it for rsh, and reads ~/.bashrc.
  return { script: READ_INPUT, env: { SHLVL: '1' }, input: assignments.join('') };
}
