import { TiebreakError } from '../../../base/errors.js';
import { findFrontmatter } from '../../../formats/frontmatter.js';
import { readOutline } from '../../../formats/markdown.js';
import { parseYaml } from '../../../formats/yaml.js';
import type { ForeignRecord } from '../record.js';
import { citeSection, otherSections, sectionTexts } from '../sections.js';
import { mapOf, optionalText, requiredText, textList, timeOf, type Values } from '../values.js';

const KEYS = [
  ...['id', 'title', 'status', 'tags', 'source_slug', 'source_adr'],
  ...['promoted_at', 'supersedes', 'superseded_by', 'evidence'],
];
const SECTIONS = ['Context', 'Decision', 'Alternatives', 'Consequences', 'Reconciliation'];
const STATUSES = new Map<string, ForeignRecord['status']>([
  ['proven', 'active'],
  ['candidate', 'proposed'],
  ['superseded', 'superseded'],
]);

/** Reads one `AD-NNN.md`, and refuses what compozy's own rules refuse. Its rationale stands in the index. */
export function readCompozyRecord(path: string, text: string): ForeignRecord {
  const values = frontmatterOf(path, text);
  const id = requiredText(values, 'id').toUpperCase();
  if (!/^AD-\d{3,}$/.test(id)) throw new TiebreakError(`the id ${id} is not of the form AD-001`);
  const title = requiredText(values, 'title');
  const stated = requiredText(values, 'status').toLowerCase();
  const status = STATUSES.get(stated);
  if (!status) throw new TiebreakError(`status is "${stated}", not proven, candidate or superseded`);
  const proof = optionalText(values, 'evidence');
  if (stated === 'proven' && !proof) throw new TiebreakError('status is proven, but evidence is empty');
  const supersededBy = optionalText(values, 'superseded_by')?.toUpperCase();
  if ((stated === 'superseded') !== (supersededBy !== undefined)) {
    throw new TiebreakError(`status is ${stated}, but superseded_by is ${supersededBy ?? 'empty'}`);
  }
  const outline = readOutline(text);
  const section = (name: string): string | undefined => sectionTexts(outline, 2, name).join('\n\n') || undefined;
  if (sectionTexts(outline, 2, 'Reconciliation').length === 0) {
    throw new TiebreakError('the section "## Reconciliation" is missing');
  }
  const [decision, reconciliation] = [section('Decision'), section('Reconciliation')];
  const outcomes = [section('Consequences'), reconciliation && `Reconciliation: ${reconciliation}`];
  return {
    id,
    place: { path },
    status,
    supersedes: textList(values, 'supersedes').map((older) => older.toUpperCase()),
    supersededBy,
    fields: {
      timestamp: timeOf(values, 'promoted_at'),
      labels: textList(values, 'tags'),
      title,
      rule: decision ?? title,
      context: section('Context'),
      alternatives_rejected: section('Alternatives'),
      consequences: outcomes.filter(Boolean).join('\n\n') || undefined,
      evidence: [
        ...citeSection('compozy', path, ['Decision'], decision ?? ''),
        ...(proof ? [{ source: 'compozy', quote: proof }] : []),
      ],
      imported: {
        source_slug: optionalText(values, 'source_slug'),
        source_adr: optionalText(values, 'source_adr'),
        sections: otherSections(outline, 2, SECTIONS),
      },
    },
  };
}

function frontmatterOf(path: string, text: string): Values {
  const block = findFrontmatter(text);
  if (!block) throw new TiebreakError('the record has no frontmatter');
  const data = parseYaml(block.yaml, { path, firstLine: block.open + 2, scalars: 'strings' });
  const values = mapOf(data, 'the frontmatter');
  const missing = KEYS.filter((key) => !(key in values));
  if (missing.length > 0) throw new TiebreakError(`the frontmatter lacks ${missing.join(', ')}`);
  return values;
}
