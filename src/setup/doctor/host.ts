import { delimiter, resolve } from 'node:path';
import type { AgentName } from '../../hosts/index.js';
import {
  agentSettings,
  chooseHost,
  chooseImplementer,
  type HostChoice,
  isAgent,
  isLocal,
  openAiSettings,
  serverName,
} from '../../hosts/index.js';
import { fs } from '../../platform/fs.js';
import type { Project } from '../../project/project.js';
import { asError, asWarning, type Examination, type Finding } from './check.js';

const STEPS = ['refine', 'wire', 'confidence-check', 'decide', 'implement', 'extract', 'mine'];

/** Reads the chosen hosts' settings. It sends and starts nothing, so it cannot tell whether a key is accepted. */
export async function examineHost(project: Project, options: { readonly host?: string }): Promise<Examination> {
  const [choice, implementer] = [chooseHost(project, options), chooseImplementer(project, options)];
  const judge = await examineChoice(project, choice);
  if (implementer.name === choice.name) return judge;
  const editor = isAgent(implementer.name)
    ? await examineChoice(project, implementer)
    : { summary: `${implementer.name}, which edits no code`, findings: [] };
  return {
    summary: `${judge.summary}; to implement, ${editor.summary}`,
    findings: [...judge.findings, ...editor.findings],
  };
}

async function examineChoice(project: Project, { name, source }: HostChoice): Promise<Examination> {
  if (name === 'builtin') return { summary: `builtin (${source}): no model, no cost`, findings: [] };
  const { summary, findings } = isAgent(name) ? await examineAgent(project, name) : examineOpenAi(project);
  return { summary: `${name} (${source}): ${summary}`, findings: [...findings, ...unknownSteps(project, name)] };
}

async function examineAgent(project: Project, name: AgentName): Promise<Examination> {
  const { program, adapter, modelFor } = await agentSettings(project, name);
  const candidates = (project.callerEnv.PATH ?? '').split(delimiter).map((folder) => resolve(folder, program));
  const path = candidates.find(isExecutable);
  if (path) return { summary: `${path} with ${modelFor() ?? 'its own choice of model'}; not started`, findings: [] };
  const message = `${program} ${fs.existsSync(program) ? 'cannot be executed' : 'was not found'}`;
  return { summary: 'cannot be started', findings: [asError({ message, remedy: adapter.installRemedy })] };
}

function isExecutable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}

function unknownSteps({ config }: Project, name: AgentName | 'openai'): Finding[] {
  return Object.keys(config.hosts[name].steps ?? {})
    .filter((step) => !STEPS.includes(step))
    .map((step) =>
      asWarning({ message: `hosts.${name}.steps.${step} names no step`, remedy: `Use one of ${STEPS.join(', ')}.` }),
    );
}

function examineOpenAi(project: Project): Examination {
  const settings = openAiSettings(project);
  const { baseUrl, model = "the server's own model", key, keyVariable } = settings;
  const isExposed = baseUrl.protocol === 'http:' && !isLocal(baseUrl);
  const exposed = { message: `the key and the issues would go to ${baseUrl.host} unencrypted`, remedy: 'Use https.' };
  return {
    summary: `${model} at ${serverName(settings)}, ${key ? `key in ${keyVariable}` : 'no key'}; not contacted`,
    findings: isExposed ? [asWarning(exposed)] : [],
  };
}
