// Reads little-loops' slash commands: `/ll:NAME WORD… --FLAG…` on the first line.
const OWN_COMMANDS = ['refine-issue', 'wire-issue', 'confidence-check', 'decide-issue', 'manage-issue'] as const;

export interface OwnCommand {
  readonly name: (typeof OWN_COMMANDS)[number];
  readonly words: readonly string[];
  readonly flags: readonly string[];
  /** What follows the first line. */
  readonly remarks: string;
}

const WORD = /"([^"]*)"|'([^']*)'|\S+/g;

/** Undefined for text that does not start with one of the commands that our own steps serve. */
export function ownCommandIn(text: string): OwnCommand | undefined {
  const [, typed = '', line = '', remarks = ''] = /^\s*\/ll:([\w-]+)([^\n]*)(.*)/is.exec(text) ?? [];
  const name = OWN_COMMANDS.find((own) => own === typed.toLowerCase().replaceAll('_', '-'));
  if (!name) return undefined;
  const all = [...line.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word).filter(Boolean);
  const isFlag = (word: string): boolean => word.startsWith('--');
  return { name, words: all.filter((word) => !isFlag(word)), flags: all.filter(isFlag), remarks: remarks.trim() };
}

export function has({ flags }: OwnCommand, ...wanted: string[]): boolean {
  return wanted.some((flag) => flags.includes(flag));
}
