import { type Style, styled } from '../output.js';

const STYLES: Readonly<Record<string, Style>> = {
  done: 'green',
  landed: 'green',
  ready: 'green',
  held: 'yellow',
  obstructed: 'yellow',
  reverted: 'yellow',
  waiting: 'yellow',
  not_ready: 'yellow',
  blocked: 'dim',
  failed: 'red',
};

export function styledState(state: string): string {
  return styled(STYLES[state] ?? 'cyan', state);
}
