import type { Command } from 'commander';
import { counted } from '../../base/wording.js';
import type { Violation } from '../../loops/index.js';
import { type Validation, validateAllLoops, validateLoop } from '../../loops/index.js';
import { projectOf, report } from '../command.js';
import { EXIT } from '../exit-codes.js';
import { styled } from '../output.js';
import { loopArgument } from './loop-argument.js';
import { addLoopExamples } from './program.js';

export function define(command: Command): void {
  command
    .argument('[loop]', 'a name or a path; every loop in .loops/ by default', loopArgument)
    .option('--builtin', 'look only among the built-in loops')
    .option('--strict', 'fail on warnings too')
    .action(async (loop: string | undefined, { builtin, strict }: { builtin?: boolean; strict?: boolean }) => {
      const project = await projectOf(command);
      const one = loop === undefined ? undefined : validateLoop(project, { loop, builtin });
      const all = one ? [one] : validateAllLoops(project, builtin);
      report(command, one ?? all, () => all.map(formatValidation).join('\n') || 'There is no loop in .loops/.');
      if (all.some(({ valid, violations }) => !valid || (strict && violations.length > 0))) {
        process.exitCode = EXIT.failed;
      }
    });
  addLoopExamples(command, 'validate nightly', 'validate --strict');
}

function formatValidation({ loop, valid, violations }: Validation): string {
  const counts = ['error', 'warning'].flatMap((kind) => {
    const count = violations.filter(({ severity }) => severity === kind).length;
    return count === 0 ? [] : counted(count, kind);
  });
  const verdict = `${loop} is ${valid ? 'valid' : 'not valid'}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.`;
  return [...violations.map(formatViolation), verdict].join('\n');
}

function formatViolation({ severity, file, line, path, message }: Violation): string {
  const label = styled(severity === 'error' ? 'red' : 'yellow', severity);
  return [file && `${file}:${line}`, label, path, message].filter(Boolean).join(': ');
}
