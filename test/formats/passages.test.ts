import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorId, toAnchor } from '../../src/formats/anchors.js';
import { caseFold, passageHash, splitPassages } from '../../src/formats/passages.js';

const SENTENCE = 'We picked SQLite because nobody has to run a server.';

test.each([
  `# Storage\n\n## Decision\n${SENTENCE}\n`,
  `---\r\ntitle: A title of some length\r\n---\r\n# Storage #\r\n## Context\r\nShort.\r\n## Decision\r\n\r\n${SENTENCE}`,
  `Storage\n=======\n\nDecision\n--------\n\n${SENTENCE.toUpperCase().replace(' ', '\n  ')}\n`,
])("an anchor has Switchplinth's id: %j", (text) => {
  const ids = splitPassages(text).map((passage) => anchorId(toAnchor('docs/db.md', passage)));
  expect(ids).toEqual(['evidence-b097cdf7791c44e5']);
});

test('a line in a fence is no heading', () => {
  const passages = splitPassages(`# Top\n\`\`\`\`sh\n# install everything first\n\`\`\`\n\`\`\`\`\n${SENTENCE}`);
  expect(passages).toMatchObject([
    { headings: ['Top'], fenced: true, line: 3 },
    { headings: ['Top'], fenced: false, line: 6, text: SENTENCE },
  ]);
});

test('letter case is folded, not lowered', () => {
  expect(passageHash(' Straße  ΟΔΟΣ')).toBe(passageHash('STRASSE οδοσ'));
  expect(caseFold('ẞ ı ﬁ É')).toBe('ss ı fi é');
});

test('every passage stands in the text, from its line on', () => {
  const line = fc.constantFrom('', '# A', '## B', '```', '---', '===', '- item', 'plain words', '> quoted');
  const property = fc.property(fc.array(line), (lines) => {
    for (const { text, line } of splitPassages(lines.join('\n'), 1)) {
      expect(lines.slice(line - 1, line - 1 + text.split('\n').length).join('\n')).toBe(text);
    }
  });
  fc.assert(property, { seed: 6 });
});
