import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addCommands, addCommonOptions, commandWords, loadCommand, subcommandNamed } from '../../src/cli/command.js';
import { COMMANDS } from '../../src/cli/commands.js';
import { candidatesFor } from '../../src/cli/completion/complete.js';
import { suggestCommand } from '../../src/cli/suggest.js';
import { sandbox } from '../support/sandbox.js';

function program() {
  const command = addCommonOptions(new Command('tiebreak'));
  addCommands(command, COMMANDS);
  return command;
}

async function everyCommand(group) {
  const loaded = await Promise.all(group.commands.map(loadCommand));
  return [...loaded, ...(await Promise.all(loaded.map(everyCommand))).flat()];
}

test('every command takes -C and --json, and has an example of itself in its help', async () => {
  const commands = await everyCommand(program());
  const faults = commands.flatMap((command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const line = commandWords(command).join(' ');
    const examples = help.split(/^Examples?:$/m)[1] ?? '';
    const has = {
      '-C': help.includes('-C, --config'),
      json: help.includes('--json'),
      example: examples.includes(line),
    };
    return Object.keys(has).flatMap((what) => (has[what] ? [] : [`${line}: no ${what}`]));
  });
  expect(commands.length).toBeGreaterThan(70);
  expect(faults).toEqual([]);
});

test.each([
  ['inbx', 'Did you mean `tiebreak inbox`?'],
  ['RUN', 'Did you mean `tiebreak run`?'],
  ['arch', 'Did you mean `tiebreak architecture`?'],
  ['export', 'Did you mean `tiebreak decisions export`?'],
  ['list', 'Did you mean `tiebreak issues list` or `tiebreak decisions list` or `tiebreak loop list`'],
  ['version', 'Did you mean `tiebreak --version`?'],
  ['decisions lst', 'Did you mean `tiebreak decisions list`?'],
  ['decisions verify', 'Did you mean `tiebreak verify`?'],
  ['issues xyzzy', '`tiebreak issues --help` lists the commands.'],
])('a suggestion for %s', async (line, remedy) => {
  const [typed, group] = line.split(' ').reverse();
  const parent = group ? await loadCommand(subcommandNamed(program(), group)) : program();
  expect(await suggestCommand(parent, typed)).toContain(remedy);
});

test('a mistyped command is wrong usage, also when its help is asked for', async () => {
  const box = sandbox({}, { git: false });
  for (const args of [['decisons'], ['help', 'decisons']]) {
    const stderr = "Error: unknown command 'decisons'. Did you mean `tiebreak decisions`?\n";
    expect(await box.run(args)).toMatchObject({ code: 2, stdout: '', stderr });
  }
});

test("completion offers commands, flags, choices and the project's own ids", async () => {
  const box = sandbox(
    {
      '.issues/bugs/P2-BUG-001-slow.md': '---\nstatus: open\n---\n# BUG-001: Slow\n',
      '.ll/decisions.yaml': '- {id: R-1, type: rule, rule: Be quick}\n- {id: "R-$(date)", type: rule, rule: Be odd}\n',
    },
    { git: false },
  );
  const expected = {
    comp: ['completion'],
    'issues sh': ['show'],
    'help decisions sy': ['sync'],
    'run --wo': ['--workers'],
    'run --until ': ['ready', 'done'],
    'run --until=r': ['--until=ready'],
    'run --host c': ['claude-code', 'codex', 'command'],
    'run --workers 2 BUG-001 b': ['BUG-001'],
    'issues s ': ['BUG-001'],
    'issues show BUG-001 ': [],
    'decisions show ': ['R-1'],
    'loop run refine': ['refine-to-ready-issue'],
    'why ': [],
  };
  for (const [line, values] of Object.entries(expected)) {
    const words = [...(line.startsWith('help') ? [] : ['-C', box.root]), ...line.split(' ')];
    expect(
      (await candidatesFor(program(), words)).map(({ value }) => value),
      line,
    ).toEqual(values);
  }
});

test('the help groups the commands by task, with the daily ones first', () => {
  const headings = program()
    .helpCommand(false)
    .helpInformation()
    .match(/^\w.*:\n {2}\S+/gm);
  expect(headings.slice(0, 2)).toEqual(['Options:\n  -C,', 'Every day:\n  run']);
  expect(headings.join()).not.toContain('Commands:');
});
