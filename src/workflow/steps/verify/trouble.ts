const TROUBLE = /fail|error|not ok|not found|cannot|assert|expect|receiv|actual|exception|panic|[✗✘✕✖×●]|^\s*E\s/i;
/** What differs between two runs that fail alike: times, addresses, line numbers, and how much else passed. */
const NOISE = [
  /\d+(\.\d+)?\s?(m?s|sec(ond)?s?|%)(?!\w)/g,
  /\b0x[\da-f]+/gi,
  /:\d+|\(\d+(,\d+)?\)|\bline \d+/g,
  /\d+ (passed|passing|skipped|total|tests?|files?|source files?|lines left out)\b/g,
  /(?<=^\s*(not )?ok )\d+/g,
];

/** The lines of a failed command's output that say what is wrong, in a form in which two runs can be compared. */
export function troubleIn(output: readonly string[]): string {
  const telling = output.filter((line) => TROUBLE.test(line) && !/^\s*(ok\b|[✓✔√]|PASS\b)/.test(line));
  return (telling.length > 0 ? telling : output)
    .map((line) => NOISE.reduce((text, noise) => text.replace(noise, ''), line).replace(/=+|\s+/g, ' '))
    .sort()
    .join('\n');
}
