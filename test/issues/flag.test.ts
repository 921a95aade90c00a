import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withText } from '../../src/issues/edit-issue.js';
import { setDecisionNeeded, setFields } from '../../src/issues/set-fields.js';

const FILE = { id: 'FEAT-001', type: 'FEAT', number: 1, priority: 'P2', path: 'P2-FEAT-001-x.md' };
const BODY = '# FEAT-001: Export\n\n## Summary\n\nAdd an export.\n';
const read = (text) => withText(FILE, text);
const issue = (lines, body = BODY) => `---\nstatus: open\n${lines}\n---\n${body}`;

const CLEARLY_SET = ['true', 'True', 'yes', '"true"', "'true'", 'true # note', 'true   '].map((value) =>
  issue(`decision_needed: ${value}`),
);
const DOUBTFUL = {
  ...Object.fromEntries(
    [
      'ture',
      'flase',
      '',
      'null',
      'no',
      '0',
      '"false"',
      '[false]',
      'false, I think',
      'false\n  or not',
      '\n  - false',
    ].map((value) => [`the value ${JSON.stringify(value)}`, issue(`decision_needed: ${value}`)]),
  ),
  ...Object.fromEntries(
    [
      'decision-needed: true',
      'Decision_Needed: true',
      'decison_needed: true',
      'decisoin_neded: true',
      'decisionNeeded: true',
      'decision needed: true',
      'needs_decision: true',
      'decision-needed: false',
      'decision_needed:true',
      'decision_needed = true',
      'decision_needed true',
      '  decision_needed: true',
      '- decision_needed: true',
      'decision\u200b_needed: true',
      'meta:\n  owner: ann\n  decision_needed: true',
      'decision_needed: true\ndecision_needed: false',
      'decision_needed: false\ndecision_needed: true',
    ].map((lines) => [JSON.stringify(lines), issue(lines)]),
  ),
  'a second block': issue('decision_needed: false', `\n---\ndecision_needed: true\n---\n${BODY}`),
  'a block under the title': '# FEAT-001: Export\n\n---\ndecision_needed: true\n---\n\n## Summary\n',
  'a block under a comment': `<!-- template -->\n---\ndecision_needed: true\n---\n${BODY}`,
  'a block at the end': issue('size: Small', `${BODY}\n---\nid: FEAT-001\ndecision_needed: true\n---\n`),
  'a line just below the fence': issue('size: Small', `decision_needed: true\n\n${BODY}`),
  'no opening fence': `status: open\ndecision_needed: true\n---\n${BODY}`,
  'short fences': `--\ndecision_needed: true\n--\n${BODY}`,
};
const CONFLICT = '<<<<<<< HEAD\ndecision_needed: true\n=======\ndecision_needed: false\n>>>>>>> other';
const DAMAGED = {
  'conflict markers': issue(CONFLICT),
  'a false among conflict markers': issue('decision_needed: false\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b'),
  'no closing fence': `---\ndecision_needed: true\n\n${BODY}`,
  'a rule in place of the closing fence': `---\ndecision_needed: false\n\n${BODY}\n---\n\n## Status\n`,
  'a conflict around the whole file': `<<<<<<< HEAD\n${issue('decision_needed: true')}=======\n${BODY}>>>>>>> b\n`,
};
const UNSET = {
  absent: issue('size: Small'),
  'no frontmatter': BODY,
  false: issue('decision_needed: false'),
  'False with a comment': issue('decision_needed: False # settled'),
  'false twice': issue('decision_needed: false\ndecision_needed: false'),
  'commented out': issue('# decision_needed: true'),
  'other keys': issue('decision_ref: abc\nspike_needed: true\ndecision_made: true\ndesign_needed: false'),
  'in a title': issue('title: "decision_needed: true is ignored"'),
  'in a block scalar': issue('notes: |\n  decision_needed: true'),
  'in prose': issue('a: b', `Set \`decision_needed: true\`.\ndecision_needed: true is what refine writes.\n${BODY}`),
  'alone in a section': issue('a: b', `${BODY}\ndecision_needed: true\n\n---\n\n## Status\n`),
  'in a fence': issue(
    'a: b',
    `\`\`\`yaml\n---\ndecision_needed: true\n---\n\`\`\`\n${BODY}~~~\n---\ndecision_needed: true\n~~~\n`,
  ),
  'in indented code': issue('a: b', `${BODY}\n    ---\n    decision_needed: true\n    ---\n`),
  'in a comment': issue('a: b', `<!--\ndecision_needed: true\n-->\n${BODY}`),
};

describe('reading', () => {
  test.each(CLEARLY_SET)('%j is set, without a warning', (text) => {
    expect(read(text)).toMatchObject({ decisionNeeded: true, warnings: [] });
  });

  test.each(Object.entries({ ...DOUBTFUL, ...DAMAGED }))('%s counts as set, and the file is named', (_, text) => {
    for (const lineEnd of ['\n', '\r\n']) {
      const { decisionNeeded, warnings } = read(text.replaceAll('\n', lineEnd));
      expect(decisionNeeded).toBe(true);
      expect(warnings[0].path).toBe(FILE.path);
    }
  });

  test.each(Object.entries(UNSET))('%s is not set', (_, text) => {
    expect(read(text)).toMatchObject({ decisionNeeded: false, warnings: [] });
  });

  test.each([true, false])('an unquoted colon in the title leaves %s and the other keys readable', (value) => {
    const result = read(issue(`title: Export: CSV\nblocked_by:\n- BUG-2\ndecision_needed: ${value}`));
    expect(result).toMatchObject({ decisionNeeded: value, title: 'Export: CSV', blockedBy: ['BUG-2'] });
    expect(result.warnings).toMatchObject([{ path: FILE.path, line: 3 }]);
  });

  test.each(['[', '- ', 'a: '])('a flag survives %j nested past all reason', (opener) => {
    const result = read(issue(`deep:\n  ${opener.repeat(9000)}\ndecision_needed: true`));
    expect(result).toMatchObject({
      decisionNeeded: true,
      warnings: [{ message: expect.stringContaining('nests deeper') }],
    });
  });

  test('a flag in a flow map is set, and is not cleared by guesswork', () => {
    const text = `---\n{status: open, decision_needed: true}\n---\n${BODY}`;
    expect(read(text).decisionNeeded).toBe(true);
    expect(() => setDecisionNeeded(text, false)).toThrow(/laid out/);
  });

  test('no lines around a flag in the frontmatter can hide it', () => {
    const pieces = [
      '---',
      '...',
      '',
      'a: b',
      'a: "',
      'a: [',
      '  x',
      '# c',
      '=======',
      'decision_needed: false',
      'x: y: z',
    ];
    const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 5 });
    fc.assert(
      fc.property(lines, lines, (above, below) => {
        expect(read(issue([...above, 'decision_needed: true', ...below].join('\n'))).decisionNeeded).toBe(true);
      }),
      { numRuns: 300 },
    );
  });
});

describe('writing', () => {
  test.each([...CLEARLY_SET, ...Object.values(DOUBTFUL), ...Object.values(UNSET)])('%j takes either value', (text) => {
    for (const value of [true, false]) {
      const edited = setDecisionNeeded(text, value);
      expect(read(edited).decisionNeeded).toBe(value);
      expect(read(edited).warnings).toEqual([]);
      expect(edited).toContain('## Summary');
      expect(setDecisionNeeded(edited, value)).toBe(edited);
    }
  });

  test.each(Object.values(DOUBTFUL))('an edit of another key leaves %j set', (text) => {
    expect(read(setFields(text, { confidence_score: 90 })).decisionNeeded).toBe(true);
  });

  test.each(Object.entries(DAMAGED))('with %s it cannot be cleared', (_, text) => {
    expect(() => setDecisionNeeded(text, false)).toThrow(/never closed|conflict markers/);
    expect(setDecisionNeeded(text, true)).toBe(text);
  });

  test('a near-miss key is mended in place, and comments stay', () => {
    const text = issue('Decision-Needed:  yes # ask Ann\nsize: Small\ndecison_needed: true # and Bo');
    expect(setDecisionNeeded(text, false)).toBe(
      issue('decision_needed:  false # ask Ann\nsize: Small\n# was decison_needed: true # and Bo'),
    );
  });
});
