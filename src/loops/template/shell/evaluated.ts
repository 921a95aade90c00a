import type { Findings, Word } from './cursor.js';
import { marksIn } from './cursor.js';

/** The marks whose values bash itself evaluates, however they are quoted: in `a[$(cmd)]` it then runs `cmd`. */
interface Evaluated {
  /** Read as arithmetic on the spot. */
  readonly numbers: ReadonlySet<number>;
  /** Read as the name of a variable, or stored in one that arithmetic reads. */
  readonly names: ReadonlySet<number>;
}

const ASSIGNMENT = /^(\w+)(?:\[(.*?)\])?\+?=(.*)$/s;
const DECLARES = /^(declare|typeset|local|readonly|export)$/;

/** The words of a command from its name on, without the assignments before it. */
export function fromName(words: readonly Word[]): Word[] {
  const name = words.findIndex(({ source }) => !ASSIGNMENT.test(source));
  return name < 0 ? [] : words.slice(name);
}

export function evaluatedMarks(findings: Findings): Evaluated {
  const arithmetic = [...findings.arithmetic];
  const subscripts = [...findings.subscripts];
  const stored: { variable: string; value: string }[] = [];
  const names: string[] = [];
  const [integers, maps] = [new Set<string>(), new Set<string>()];

  for (const { words } of findings.commands) {
    const [name = '', ...args] = fromName(words).map(({ text }) => text);
    const declared = DECLARES.test(name) ? args : [];
    const flags = declared.filter((arg) => arg.startsWith('-')).join('');
    for (const arg of declared) {
      const [variable = ''] = arg.split('=', 1);
      if (flags.includes('i')) integers.add(variable);
      if (flags.includes('A')) maps.add(variable);
      names.push(flags.includes('n') ? arg : variable);
    }
    const leading = words.slice(0, words.length - fromName(words).length).map(({ text }) => text);
    for (const text of [...leading, ...declared]) {
      const [, variable, index, value = ''] = ASSIGNMENT.exec(text) ?? [];
      if (variable) stored.push({ variable, value });
      if (variable && index) subscripts.push({ array: variable, index });
    }
    if (name === 'for') stored.push({ variable: args[0] ?? '', value: args.join(' ') });
    if (name === 'let') arithmetic.push(...args);
    if (name === 'read' || name === 'unset') names.push(...args);
    for (const [at, arg] of args.entries()) {
      if (name === '[[' && /^-(eq|ne|[lg][te])$/.test(arg)) arithmetic.push(args[at - 1] ?? '', args[at + 1] ?? '');
      if (arg === '-v' && /^(\[\[?|test|printf)$/.test(name)) names.push(args[at + 1] ?? '');
    }
  }

  for (const { array, index } of subscripts) (maps.has(array) ? names : arithmetic).push(index);
  const counted = new Set(arithmetic.join(' ').match(/[A-Za-z_]\w*/g));
  for (const { variable, value } of stored) {
    if (integers.has(variable)) arithmetic.push(value);
    else if (counted.has(variable)) names.push(value);
  }
  return { numbers: new Set(arithmetic.flatMap(marksIn)), names: new Set(names.flatMap(marksIn)) };
}
