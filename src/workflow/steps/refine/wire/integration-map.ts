import { codeSpan } from '../../../../formats/markdown-text.js';
import type { Link, Research } from '../../../../issues/index.js';
import { firstPerFile, listUnder, paragraphs, place } from '../../../../issues/index.js';

/** A file that the planned change reaches, and why, as Markdown. */
export interface Touchpoint {
  readonly role: Link['role'];
  readonly path: string;
  readonly line?: number;
  readonly reason: string;
}

const HEADINGS: readonly (readonly [Link['role'], string])[] = [
  ['dependent', 'Dependent Files (Callers/Importers)'],
  ['registration', 'Registrations'],
  ['test', 'Tests'],
  ['doc', 'Documentation'],
  ['config', 'Configuration'],
];

export function tracedTouchpoints({ planned, links }: Research): Touchpoint[] {
  const changing = new Set(planned.map(({ path }) => path));
  return links
    .filter(({ target }) => changing.has(target))
    .map(({ role, path, line, how, subject }) => ({ role, path, line, reason: `${how} ${codeSpan(subject)}` }));
}

/** The H3s of the Integration Map, leaving out the files that its author has put there. */
export function integrationMap({ plan, planned }: Research, touchpoints: readonly Touchpoint[]): string[] {
  const authored = plan.under(/^integration map$/i).join('\n');
  const isNews = ({ path }: { path: string }): boolean => !authored.includes(path);
  const inferred = planned.filter((file) => file.exists && !file.listed && isNews(file));
  return paragraphs(
    listUnder(
      'Files to Modify',
      inferred.map(({ path }) => codeSpan(path)),
    ),
    ...HEADINGS.map(([wanted, heading]) => {
      const files = firstPerFile(touchpoints.filter((point) => point.role === wanted && isNews(point)));
      return listUnder(
        heading,
        files.map((point) => `${place(point)} — ${point.reason}`),
      );
    }),
  );
}
