/** An edit is a letter added, dropped or changed, or two letters swapped. */
export function isWithinEdits(edits: number, typed: string, meant: string): boolean {
  if (typed === meant) return true;
  if (edits === 0 || Math.abs(typed.length - meant.length) > edits) return false;
  let same = 0;
  while (typed[same] === meant[same]) same++;
  const rest = (skipTyped: number, skipMeant: number): boolean =>
    isWithinEdits(edits - 1, typed.slice(same + skipTyped), meant.slice(same + skipMeant));
  const isSwap = typed[same] === meant[same + 1] && typed[same + 1] === meant[same];
  return rest(1, 0) || rest(0, 1) || rest(1, 1) || (isSwap && rest(2, 2));
}
