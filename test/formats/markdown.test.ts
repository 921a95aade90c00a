import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { pathMatcher } from '../../src/formats/glob.js';
import { findSection, readOutline } from '../../src/formats/markdown.js';
import { codeSpan, inlineText } from '../../src/formats/markdown-text.js';

test('headings in frontmatter, fences and comments are not sections, and the last of a name wins', () => {
  const outline = readOutline(
    '---\n## No\n---\n## Plan\n```\n## No\n```\n<!--\n## No\n-->\n## plan\n### Sub\nText\n---\n# End\n',
  );
  expect(outline.headings.map(({ text }) => text)).toEqual(['Plan', 'plan', 'Sub', 'End']);
  expect(findSection(outline, 'Plan')).toMatchObject({ start: 10, end: 14 });
});

const hostile = fc
  .array(
    fc.constantFrom(
      '\n',
      ' ',
      '## ',
      '`',
      '``',
      '```',
      '~~~',
      '\\',
      '|',
      '<!--',
      '<b>',
      '> ',
      '- ',
      '1. ',
      '---',
      '***',
      '[a]',
      '(x)',
      ': ',
      'a',
    ),
  )
  .map((parts) => parts.join(''));
const parser = new MarkdownIt({ html: true });

test('any text written inline stays one paragraph with no HTML or link', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const tokens = parser.parse(`${inlineText(text)} end`, {});
      expect(tokens.map(({ type }) => type)).toEqual(['paragraph_open', 'inline', 'paragraph_close']);
      expect(tokens[1].children.filter(({ type }) => /html|link|image/.test(type))).toEqual([]);
    }),
    { numRuns: 1000 },
  );
});

test('any text stays within its table cell', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const cells = parser
        .parse(`| a | b |\n|---|---|\n| ${inlineText(text)} | last |`, {})
        .filter(({ type }) => type === 'inline');
      expect(cells.at(-1).content).toBe('last');
    }),
    { numRuns: 500 },
  );
});

test('a code span holds any text whole', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const [{ children }] = parser.parseInline(codeSpan(`x${text}`), {});
      expect(children.map(({ type }) => type)).toEqual(['code_inline']);
    }),
  );
});

test.each([
  ['cli/**/*.py', 'cli/a.py', true],
  ['src/*.{ts,tsx}', 'src/a.tsx', true],
  ['src/', 'src/deep/.hidden.ts', true],
  ['./src', 'src/a.ts', true],
  ['app/[id]/page.tsx', 'app/[id]/page.tsx', true],
  ['src', 'srcs/a.ts', false],
  ['src/*.ts', 'lib/a.ts', false],
])('%s against %s is %s', (pattern, path, matches) => {
  expect(pathMatcher([pattern])(path)).toBe(matches);
});
