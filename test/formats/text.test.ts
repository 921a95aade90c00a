import { expect, test } from 'vitest';
import { parseJson } from '../../src/formats/json.js';
import { spliceLines } from '../../src/formats/text.js';

test('a splice keeps mixed line ends around it, and ends an open last line first', () => {
  expect(spliceLines('a\r\nb\nc\r\n', 2, 3, ['x', 'y'])).toBe('a\r\nb\nx\r\ny\r\n');
  expect(spliceLines('a\nb', 2, 2, ['c'])).toBe('a\nb\nc\n');
});

test.each([
  ['a trailing comma', '{\n  "a": 1,\n}', 'config.json:3: not valid JSON'],
  ['a bare word', '{\n  "first": 1,\n  "second": yes,\n  "third": 3333\n}', 'config.json:3: not valid JSON'],
  ['a missing end', '{\n  "a":\n', 'config.json:2: not valid JSON'],
  ['a conflict', '{\n<<<<<<< HEAD\n', 'config.json:2: it holds git conflict markers'],
])('JSON with %s is refused at its line', (_name, text, message) => {
  expect(() => parseJson(text, 'config.json')).toThrow(message);
});
