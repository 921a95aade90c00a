/** What the author wrote of an option after its label and title, which its card already shows. */
export function readDescription(text: string, title: string): string {
  const [first = '', ...rest] = text.split('\n');
  const at = title === '' ? -1 : first.indexOf(title);
  const afterTitle = at >= 0 ? first.slice(at + title.length).replace(/^(?:\*\*|[\s.:|—–])+|\s*\|\s*$/g, '') : first;
  return [at < 0 && first.startsWith('#') ? '' : afterTitle, ...rest].join('\n').trim();
}
