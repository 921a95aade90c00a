import { mineDecisions } from '../../../src/capture/mine/mine.js';
import { readSoundLog } from '../../../src/decisions/read-log.js';
import { getStatus } from '../../../src/decisions/status.js';
import { verify } from '../../../src/rules/verify/verify.js';
import { sandbox } from '../../support/sandbox.js';

function said(source, text, place, more = {}) {
  const [decision, rationale = ''] = text.split(' because ');
  return { source, key: decision, title: decision, decision, rationale, files: [], span: { ...place, text }, ...more };
}

/** Readers of tiny formats, so that these tests are about the pipeline and not about any dialect. */
const SOURCES = {
  files: [
    {
      name: 'adr',
      wants: (path) => path.endsWith('.adr'),
      read(path, text) {
        const [statement, fields] = text.split('\n\n');
        return [said('adr', statement, { path }, JSON.parse(fields))];
      },
    },
    {
      name: 'inline_marker',
      wants: (path) => path.endsWith('.js'),
      prefilter: /WHY:/,
      read: (path, text) =>
        [...text.matchAll(/WHY: ([^\n]*)/g)].map(([, line]) =>
          said('inline_marker', line, { path }, { files: [path] }),
        ),
    },
  ],
  commits: [
    {
      name: 'commit',
      prefilter: /because/,
      read: ({ id, date, subject, files }) => [said('commit', subject, { commit: id }, { timestamp: date, files })],
    },
  ],
};

export const adr = (key, text, fields = {}) => `${text}\n\n${JSON.stringify({ key, status: 'active', ...fields })}`;
export const REDIS = 'Use Redis for sessions because it expires keys';
export const UTC = 'Store invoices in UTC because audits span zones';
export const QUEUE = 'Send mail through a queue because the relay stalls';

export function mineBox(files, options) {
  const box = sandbox({ '.ll/ll-config.json': {}, ...files }, options);
  return {
    ...box,
    async mine({ env, ...input } = {}) {
      const project = await box.open({ readOnlyCache: input.dryRun, ...(env && { env }) });
      return mineDecisions(project, input, SOURCES);
    },
    /** Each with its effective status, in the order of their statements. */
    async entries() {
      const log = await readSoundLog(await box.open());
      const entries = log.entries.map((entry) => ({ ...entry, status: getStatus(log, entry) }));
      return entries.sort((a, b) => a.rule.localeCompare(b.rule));
    },
    async faults(input) {
      const { errors, warnings } = await verify(await box.open(), input);
      return [...errors, ...warnings];
    },
  };
}
