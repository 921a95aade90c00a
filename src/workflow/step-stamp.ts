// A stamp in the frontmatter says which text a step has worked on, and with which host.
import { type Host, hostLabel } from '../hosts/index.js';
import type { Issue } from '../issues/index.js';
import { contentHash, getPage, setFields } from '../issues/index.js';

type Step = 'refined' | 'wired';

/** True when the author's text is as the step left it. Only a model redoes the work, and only that of `builtin`. */
export function isStamped({ fields, text }: Issue, step: Step, host: Host): boolean {
  if (fields[`${step}_hash`] !== planHash(text)) return false;
  return host.kind === 'builtin' || fields[`${step}_by`] !== 'builtin';
}

export function stamp(text: string, step: Step, host: Host): string {
  return setFields(text, {
    [`${step}_by`]: hostLabel(host, step === 'refined' ? 'refine' : 'wire'),
    [`${step}_hash`]: planHash(text),
  });
}

/** Keeps a stamp that held before an edit of ours good after it. */
export function carryStamp(before: Issue, text: string, step: Step): string {
  const key = `${step}_hash`;
  return before.fields[key] === planHash(before.text) ? setFields(text, { [key]: planHash(text) }) : text;
}

/** The words of a frontmatter key that holds several. */
export function stampedWords({ fields }: Issue, key: string): string[] {
  const value = fields[key];
  return typeof value === 'string' ? value.split(/\s+/).filter((word) => word !== '') : [];
}

/** Unlike the hash under the scores, this one is not changed by a decision's callout and rationale. */
function planHash(text: string): string {
  const lines = getPage(text).lines.filter((line) => !/^(## Decision|\s*-{3,})\s*$/.test(line));
  return contentHash(lines.join('\n'));
}
