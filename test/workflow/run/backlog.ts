import { sandbox } from '../../support/sandbox.js';

export const OPTIONS = '## Proposed Solution\n\n### Option A: Round up\n\nUp.\n\n### Option B: Round down\n\nDown.\n';
export const pathOf = (number) => `.issues/features/P2-FEAT-00${number}-job.md`;

/** An issue that a person has scored highly, unless `scored` is false. */
export function issue(number, { fields = '', body = '', scored = true } = {}) {
  const scores = scored ? 'confidence_score: 95\noutcome_confidence: 90\n' : '';
  const text = `---\nstatus: open\n${scores}${fields}---\n\n# FEAT-00${number}: Job ${number}\n\n## Summary\n\nDo it.\n\n${body}`;
  return { [pathOf(number)]: text };
}

export const backlog = (...files) => sandbox(Object.assign({ '.ll/ll-config.json': {} }, ...files), { git: false });
export const resultsOf = ({ issues }) => Object.fromEntries(issues.map(({ id, result }) => [id, result]));

const mark = (points) => ({ reason: 'As the issue says.', points });

/** What a model answers to each step. With `doubtful`, its scores stay under the thresholds. */
export function reply({ schema, index }, { doubtful = false } = {}) {
  if (schema.startsWith('refine'))
    return { findings: [{ text: `Finding ${index}.`, paths: [] }], question: '', options: [] };
  if (schema.startsWith('wire')) return { touchpoints: [] };
  if (schema.startsWith('score')) {
    const option = (label, score) => ({
      label,
      evidence: ['Fits.'],
      goes_against: [],
      consistency: score,
      simplicity: score,
      testability: 2,
      risk: 2,
    });
    return { options: [option('A', 1), option('B', doubtful ? 1 : 3)], abstain: false, reason: 'Compared.' };
  }
  const readiness = doubtful ? { reason: `Unclear, take ${index}.`, points: 0 } : mark(20);
  return {
    no_duplicate: mark(20),
    architecture: mark(20),
    understanding: mark(20),
    specification: readiness,
    dependencies: mark(20),
    breadth: mark(12),
    depth: mark(13),
    test_coverage: mark(25),
    ambiguity: mark(25),
    change_surface: mark(25),
    decision_needed: false,
    open_choice: '',
  };
}
