import type { Queries } from '../../api.js';
import { Badge, type Tone } from '../ui/badge.js';

export type ShownWork = Queries['/api/work']['output'];
type State = ShownWork['state'];

export const WORK_STATES: Readonly<Record<State, { name: string; tone: Tone }>> = {
  held: { name: 'Held', tone: 'warn' },
  failed: { name: 'Failed', tone: 'bad' },
  proven: { name: 'Waits to land', tone: 'info' },
  obstructed: { name: 'Obstructed', tone: 'warn' },
  unfinished: { name: 'Unfinished', tone: 'neutral' },
  handed_over: { name: 'Handed over', tone: 'info' },
  landed: { name: 'Landed', tone: 'good' },
  reverted: { name: 'Reverted', tone: 'warn' },
  rejected: { name: 'Rejected', tone: 'neutral' },
};

export function WorkBadge({ state }: { state: State }) {
  return <Badge tone={WORK_STATES[state].tone}>{WORK_STATES[state].name}</Badge>;
}
