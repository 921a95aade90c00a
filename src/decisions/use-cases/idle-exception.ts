import { timestamp } from '../../base/clock.js';
import type { Project } from '../../project/project.js';
import type { Entry } from '../entry.js';
import { readLog } from '../read-log.js';
import { statusOf } from '../status.js';

/** Someone who adds an exception expects their commit to pass, so they are told at once when it will not. */
export async function warnIfIdle(project: Project, entry: Entry): Promise<void> {
  if (entry.type !== 'exception') return;
  const { id, issue, paths, expires, rule_ref: ruleRef } = entry;
  const warn = (cause: string, flags: string): void =>
    project.warn({
      message: `${cause}, so it covers nothing`,
      remedy: `Use \`tiebreak decisions amend ${id}\` with ${flags}.`,
    });
  if (!issue && !paths) warn('this exception names no issue and no paths', '--issue or --paths');
  if (expires && expires.slice(0, 10) < timestamp(project.clock).slice(0, 10)) {
    warn(`this exception expired on ${expires}`, '--expires');
  }
  const log = await readLog(project);
  const lifted = log.entries.find((other) => other.id === ruleRef);
  const status = lifted && statusOf(log, lifted);
  if (status && status !== 'active') warn(`this exception is to ${ruleRef}, and ${ruleRef} is ${status}`, '--rule-ref');
}
