import { oneLine } from '../../formats/text.js';
import type { Loop, LoopState } from '../../loops/index.js';
import { type Project, relativePath } from '../../project/project.js';
import { styled } from '../output.js';
import { formatTable, shorten } from '../table.js';

const ACTION_WIDTH = 100;

/** A loop for people: what it takes, its limits, and each state with its routes. */
export function formatLoop(project: Project, loop: Loop, whole = false): string {
  const place = loop.builtin ? 'built-in' : relativePath(project, loop.path);
  const heading = [`${styled('bold', oneLine(loop.name))} (${place})`, loop.description?.trim()].filter(Boolean);
  const states = Object.entries(loop.states).map(([name, state]) => formatState(name, state, whole));
  return [heading.join('\n'), formatTable(facts(loop)), states.join('\n')].join('\n\n');
}

function facts(loop: Loop): string[][] {
  const parameters = Object.entries(loop.parameters).map(([name, parameter]) => {
    const { type, required, description = '' } = parameter;
    const need =
      parameter.default === undefined ? required && 'required' : `default ${JSON.stringify(parameter.default)}`;
    return ['Parameter', `${name} (${type}${need ? `, ${need}` : ''}) ${description}`];
  });
  return [
    ['Starts at', loop.initial],
    ['Limits', `${loop.max_steps} steps${loop.timeout ? `, ${loop.timeout} s` : ''}`],
    ['Locks', loop.scope.join(', ') || 'the whole project'],
    ...(loop.required_inputs.length > 0 ? [['Needs', loop.required_inputs.join(', ')]] : []),
    ...parameters,
    ...Object.entries(loop.context).map(([key, value]) => ['Context', `${key} = ${JSON.stringify(value)}`]),
  ].map((row) => row.map(oneLine));
}

function formatState(name: string, state: LoopState, whole: boolean): string {
  const title = styled('cyan', oneLine(name));
  if (state.terminal) return `${title}  ends in ${state.failure ? 'failure' : 'success'}`;
  const work = describeWork(state).trim();
  const lines = whole ? work.split('\n') : [shorten(oneLine(work), ACTION_WIDTH)];
  const routes = [
    ...Object.entries({ next: state.next, ...state.on, ...state.route }),
    ['retries used up', state.on_retry_exhausted],
    ['rate limit', state.on_rate_limit_exhausted],
  ].flatMap(([verdict, target]) => (target === undefined ? [] : `${verdict} → ${target}`));
  const judged = state.evaluate ? `${state.evaluate.type}: ` : '';
  return [title, ...lines, styled('dim', oneLine(judged + routes.join(', ')))].filter(Boolean).join('\n  ');
}

function describeWork(state: LoopState): string {
  const given = state.with && Object.keys(state.with).length > 0 ? ` ${JSON.stringify(state.with)}` : '';
  if (state.step !== undefined) return `step: ${state.step}${given}`;
  if (state.loop !== undefined) return `loop: ${state.loop}${given}`;
  if (state.ask) return `ask: ${state.ask.question}`;
  return state.action === undefined ? '' : `${state.action_type}: ${state.action}`;
}
