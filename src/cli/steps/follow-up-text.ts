import type { FollowUp } from '../../workflow/index.js';

/** What a changed or dismissed answer means for work that is built. Empty if it means nothing. */
export function describeFollowUp(issue: string, { follow_up, cancelled = [] }: FollowUp): string {
  return [
    ...cancelled.map((id) => `${id}, which followed up on an earlier answer, is cancelled.`),
    ...(follow_up ? [`${issue} is built already, so ${follow_up.id} is opened to bring it in line.`] : []),
  ].join(' ');
}
