// A `command` host with fixed replies, which gives the example project a night's work for the screenshots.
// BUG-001 lands. FEAT-002 is held, since the reviewer finds one criterion unclear.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';

const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
const verdict = (id, verdict, reason, path = '', quote = '') => ({ id, reason, verdict, path, quote });

function mendFees() {
  edit('src/fees.js', /daysLate = (.*);/, 'daysLate = Math.max(0, $1);');
  appendFileSync(
    'test/fees.test.js',
    "\ntest('an early return costs nothing', () => {\n  assert.equal(lateFee(day(3), day(1)), 0);\n});\n",
  );
  return '`lateFee` now clamps the late days at zero.';
}

function addWaitingList() {
  edit(
    'src/loans.js',
    'export function lend(book, member, now) {\n',
    `export function lend(book, member, now, reservations = []) {
  const next = reservations.find((reservation) => reservation.book === book);
  if (next && next.member !== member) throw new Error(\`\${book} is reserved for \${next.member}\`);
`,
  );
  appendFileSync(
    'test/loans.test.js',
    `
test('a reserved book is not lent to another member', () => {
  assert.throws(() => lend('Emma', 'ben', 0, [{ book: 'Emma', member: 'ana' }]), /reserved for ana/);
});
`,
  );
  return '`lend` takes the reservations from `readRecords`, and refuses a book that is reserved for somebody else.';
}

function review(prompt) {
  if (prompt.includes('src/fees.js b/')) {
    return [
      verdict('C1', 'met', 'The days are clamped at zero.', 'src/fees.js', 'const daysLate = Math.max(0, Math.ceil('),
      verdict('C2', 'met', 'A new test covers it.', 'test/fees.test.js', 'assert.equal(lateFee(day(3), day(1)), 0);'),
    ];
  }
  return [
    verdict('C1', 'unclear', 'The order is that of the file, and no test shows that it survives a restart.'),
    verdict('C2', 'met', 'It throws for another member.', 'src/loans.js', 'if (next && next.member !== member) throw'),
  ];
}

const prompt = readFileSync(0, 'utf8');
if (process.env.LL_ACCESS === 'edit') {
  console.log(process.env.LL_ISSUE_ID === 'BUG-001' ? mendFees() : addWaitingList());
} else {
  const others = [...prompt.matchAll(/^- ([AR]\d+): /gm)].map(([, id]) =>
    verdict(id, 'met', 'Nothing goes against it.'),
  );
  console.log(JSON.stringify({ checks: [...review(prompt), ...others], concerns: [] }));
}
