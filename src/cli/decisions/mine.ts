import { field } from '../../base/input.js';
import { counted, truncated } from '../../base/wording.js';
import { type MineInput, type MineReport, mineDecisions } from '../../capture/index.js';
import { oneLine } from '../../formats/text.js';
import { EXIT, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note, showLiveLines } from '../output.js';
import { interruptible } from '../run/interrupt.js';
import { shortId } from '../short-id.js';
import { formatTable } from '../table.js';

const ENTRIES_SHOWN = 20;
const TITLE_WIDTH = 80;

export const { define } = defineCommand({
  input: {
    source: field.list('only these: adr, pr, commit, inline_marker, comment, markdown, session', { takes: 'names' }),
    limit: field.integer('how many proposals may wait for review (default: decisions.max_proposals)', { takes: 'n' }),
    host: field.text('the host that words new proposals', { takes: 'name' }),
    transcripts: field.boolean("also read this project's Claude Code and Codex transcripts"),
    transcriptsDir: field.text('read transcripts from this folder', { takes: 'dir' }),
    dryRun: field.boolean('show what would change, but write nothing'),
  },
  examples: ['tiebreak decisions mine --dry-run', 'tiebreak decisions mine --source adr,inline_marker'],
  async run(input, command) {
    const project = await loadProject(command);
    const result = await interruptible((signal) =>
      mineDecisions(project, { ...input, signal, onProgress: progressView() }),
    ).finally(() => showLiveLines([]));
    report(command, result, render);
    if (result.host_failure !== null) note(`${result.host} failed, so some proposals wait: ${result.host_failure}`);
    if (!result.ok) process.exitCode = EXIT.failed;
  },
});

/** A counter on a terminal, and one line for each stage elsewhere. */
function progressView(): MineInput['onProgress'] {
  let announced = '';
  return ({ stage, done, total }) => {
    const doing = `${stage === 'entries' ? 'Writing' : 'Reading'} ${stage}`;
    if (!showLiveLines([`${doing}: ${done}/${total}`]) && stage !== announced) note(`${doing} (${total})`);
    announced = stage;
  };
}

function render(result: MineReport): string {
  const sources = result.sources.map(({ source, state, found, added, failures }) => {
    if (state === 'off') return [source, '-', '-', 'off'];
    return [source, String(found), String(added), state === 'failed' ? `failed (${failures.length})` : ''];
  });
  const changes = [
    ...result.added.map(({ id, status, source, title }) => ['+', id, status, source, title]),
    ...result.updated.map(({ id, status, source, title, keys }) => [
      '~',
      id,
      status,
      source,
      `${title} (${keys.join(', ')})`,
    ]),
  ].map(([mark = '', id = '', status = '', source = '', title = '']) => [
    mark,
    shortId(id),
    status,
    source,
    truncated(oneLine(title), TITLE_WIDTH),
  ]);
  // A dry run is the only place to see them.
  const shown = result.dry_run ? changes : changes.slice(0, ENTRIES_SHOWN);
  const more = changes.length > shown.length ? `\n… and ${changes.length - shown.length} more` : '';
  const parts = [formatTable([['Source', 'Found', 'New'], ...sources]), formatTable(shown) + more, summary(result)];
  return parts.filter((part) => part !== '').join('\n\n');
}

function summary({ added, updated, dropped, deferred, waiting, architecture, dry_run: dryRun }: MineReport): string {
  const [add, update] = dryRun ? ['Would add', 'update'] : ['Added', 'updated'];
  const isSame = added.length + updated.length === 0;
  const records = architecture.added + architecture.updated + architecture.removed;
  return [
    isSame ? records === 0 && 'No changes.' : `${add} ${added.length} and ${update} ${updated.length}.`,
    records > 0 &&
      `Architecture records: ${architecture.added} new, ${architecture.updated} changed, ${architecture.removed} withdrawn.${dryRun ? '' : ' See `tiebreak graph`.'}`,
    architecture.set_aside > 0 && `Kept ${architecture.set_aside} of the model's deltas aside for review.`,
    dropped > 0 && `Dropped ${dropped} for want of a decision with a true quote.`,
    deferred > 0 && `Held back ${deferred} more: they arrive as proposals are reviewed, or with a higher --limit.`,
    waiting > 0 && !dryRun && `Review ${counted(waiting, 'proposal')} with \`tiebreak inbox\`.`,
  ]
    .filter(Boolean)
    .join('\n');
}
