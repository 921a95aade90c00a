import { errorCode, errorMessage } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';

/** A pattern or glob from the log that is invalid, or did not finish in time. */
export class BrokenPattern extends Error {}

export interface Match {
  /** Which of the texts matched. */
  readonly index: number;
  readonly found: string;
}

const CHARACTERS_PER_TURN = 1024 * 1024;

/** The texts that a regular expression matches. The time limit is per mebibyte, so a large change is no runaway. */
export function matchesIn(pattern: string, flags: string, texts: readonly string[]): Match[] {
  const expression = withPatternTimeout(pattern, () => new RegExp(pattern, flags));
  const matches: Match[] = [];
  for (let index = 0; index < texts.length; ) {
    withPatternTimeout(pattern, () => {
      for (let read = 0; index < texts.length && read < CHARACTERS_PER_TURN; index++) {
        const text = texts[index] ?? '';
        const found = expression.exec(text)?.[0];
        if (found !== undefined) matches.push({ index, found });
        read += text.length + 1;
      }
    });
  }
  return matches;
}

let runInTime: ((work: () => void) => void) | undefined;

/** Runs `work`, which applies `pattern`. That may backtrack for ever, and only a script's timeout can interrupt it. */
export function withPatternTimeout<T>(pattern: string, work: () => T): T {
  runInTime ??= timedRunner();
  let result: { value: T } | undefined;
  try {
    runInTime(() => {
      result = { value: work() };
    });
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
      throw new BrokenPattern(`the pattern ${pattern} is invalid (${errorMessage(error).replace(/^.*: /s, '')})`);
    }
  }
  if (!result) throw new BrokenPattern(`the pattern ${pattern} timed out after ${LIMITS.patternMs} ms`);
  return result.value;
}

function timedRunner(): (work: () => void) => void {
  const { Script, createContext } = process.getBuiltinModule('node:vm');
  const script = new Script('work()');
  const context = createContext();
  return (work) => {
    context.work = work;
    script.runInContext(context, { timeout: LIMITS.patternMs });
  };
}
