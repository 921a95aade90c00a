import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sandbox } from './sandbox.js';

/** An agent that does each issue properly, in a file of its own. */
export const DILIGENT = 'mkdir -p src && echo "$LL_ISSUE_ID" > "src/$LL_ISSUE_ID.txt"';

/**
 * A repository whose implementing agent is the shell script `agent`. The script finds its prompt in the file $PROMPT,
 * the user's checkout in $CHECKOUT, and a folder outside both in $SCRATCH. `config` is laid over the config by section.
 * Exit codes are all the proof that its work needs, unless `config` asks for more.
 */
export function agentProject(files, { agent = DILIGENT, config = {} } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'tiebreak-agent-'));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
  const script = join(scratch, 'agent.sh');
  const box = sandbox({
    '.ll/ll-config.json': {
      ...config,
      workflow: { implement_host: 'command', proof: 'commands', ...config.workflow },
      hosts: { command: { argv: ['sh', script] }, ...config.hosts },
    },
    ...files,
  });
  const readScratch = (name) => (existsSync(join(scratch, name)) ? readFileSync(join(scratch, name), 'utf8') : '');
  const setAgent = (body) => {
    const start = `export SCRATCH='${scratch}' CHECKOUT='${box.root}'; export PROMPT="$SCRATCH/$LL_ISSUE_ID.prompt"`;
    writeFileSync(script, `${start}\ncat > "$PROMPT"\necho "$LL_ISSUE_ID" >> "$SCRATCH/calls"\n${body}\n`);
  };
  setAgent(agent);
  return Object.assign(box, {
    scratch,
    readScratch,
    setAgent,
    /** The issue of each call of the agent so far. */
    calls: () => readScratch('calls').split('\n').filter(Boolean),
    /** The last prompt for an issue. */
    prompt: (id) => readScratch(`${id}.prompt`),
  });
}
