import { field, withDefault } from '../../base/input.js';
import { truncated } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import { FEWEST_DECISIONS, type Suggestion, type Suggestions, suggestRules } from '../../rules/index.js';
import { commonOptions, loadProject, report } from '../command.js';
import { defineCommand } from '../define-command.js';
import { note } from '../output.js';

const TERMS_SHOWN = 3;
const STATEMENT_LENGTH = 200;

export const { define } = defineCommand({
  input: { limit: withDefault(field.integer('show at most this many clusters', { takes: 'n', min: 1 }), 20) },
  examples: ['tiebreak decisions suggest-rules', 'tiebreak decisions suggest-rules --limit 5 --json'],
  async run({ limit }, command) {
    const { decisions, suggestions } = await suggestRules(await loadProject(command), commonOptions(command));
    report(command, { decisions, suggestions: suggestions.slice(0, limit) }, render);
    if (suggestions.length > limit) note(`${suggestions.length - limit} more; raise --limit to see them.`);
    if (suggestions.length === 0) process.exitCode = 1;
  },
});

function render({ decisions, suggestions }: Suggestions): string {
  if (decisions < FEWEST_DECISIONS) {
    return `No suggestions: the log needs at least ${FEWEST_DECISIONS} active decisions, and has ${decisions}.`;
  }
  const none = `No suggestions: none of the ${decisions} active decisions repeats a choice that no rule covers.`;
  return suggestions.map(formatSuggestion).join('\n') || none;
}

function formatSuggestion({ rule, high_signal, categories, terms, members, command }: Suggestion): string {
  const ids = members.map(({ id }) => id).join(', ');
  const category = categories.length > 0 ? `category=${categories.join(',')} and reference ` : '';
  const common = category + terms.slice(0, TERMS_SHOWN).join(', ');
  return [
    oneLine(`[SUGGEST] ${high_signal ? '[high-signal] ' : ''}${ids} share ${common}`),
    `  Consider promoting: "${oneLine(rule)}"`,
    ...members.map((member) => `  • ${oneLine(member.id)}: ${truncated(oneLine(member.rule), STATEMENT_LENGTH)}`),
    `  ${command}`,
    '',
  ].join('\n');
}
