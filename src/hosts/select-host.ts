import { TiebreakError, UsageError } from '../base/errors.js';
import type { Project } from '../project/project.js';
import { AGENT_NAMES, type AgentName, agentSettings } from './agents/settings.js';
import type { AgentHost, Host, ModelHost } from './host.js';
import { createMeter, type Meter } from './meter.js';
import { openAiSettings } from './openai/settings.js';

interface HostOptions {
  /** The value of `--host`. */
  readonly host?: string;
  /** For the `ll-*` programs, which also honour `orchestration.host_cli`. */
  readonly legacyFallback?: boolean;
}

export interface HostChoice {
  readonly name: (typeof HOST_NAMES)[number];
  /** The flag, variable or key that chose it, or `default`. */
  readonly source: string;
}

export interface Hosts {
  /** For the steps that only read. */
  readonly host: Host;
  /** Undefined when the host chosen to implement edits no code. */
  readonly agent: AgentHost | undefined;
  readonly meter: Meter;
}

export const HOST_NAMES = ['builtin', 'openai', ...AGENT_NAMES] as const;
const LITTLE_LOOPS_ONLY = ['pi', 'omp', 'kimi-code', 'qwen'];

/** The host that the user chose, ready to ask. Nothing is sent until then. Throws for one that cannot be used. */
export async function selectHost(project: Project, options: HostOptions = {}): Promise<Host> {
  return openHost(project, chooseHost(project, options).name, createMeter(project.config));
}

/** The same for a run, which also needs the host that implements. One meter counts for both. */
export async function selectHosts(project: Project, options: HostOptions & { meter?: Meter } = {}): Promise<Hosts> {
  const { meter = createMeter(project.config) } = options;
  const host = await openHost(project, chooseHost(project, options).name, meter);
  const { name } = chooseImplementer(project, options);
  return { host, agent: isAgent(name) ? await openAgent(project, name, meter) : undefined, meter };
}

export function chooseHost({ config, env }: Project, { host, legacyFallback }: HostOptions = {}): HostChoice {
  const sources: readonly (readonly [source: string, value: string | undefined])[] = [
    ['--host', host],
    ['LL_HOST_CLI', env.LL_HOST_CLI?.trim() || undefined],
    ['workflow.host', config.workflow.host],
    ['orchestration.host_cli', (legacyFallback && config.orchestration.host_cli?.trim()) || undefined],
  ];
  const [source, typed = 'builtin'] = sources.find(([, value]) => value !== undefined) ?? ['default'];
  const folded = typed.trim().toLowerCase();
  const name = HOST_NAMES.find((known) => known === folded);
  if (name) return { name, source };

  const remedy = `Set ${source} to one of ${HOST_NAMES.join(', ')}. The command host runs any other program.`;
  if (LITTLE_LOOPS_ONLY.includes(folded)) {
    throw new TiebreakError(`${source} names the host ${folded}, which this version cannot run`, { remedy });
  }
  const Failure = source === '--host' ? UsageError : TiebreakError;
  throw new Failure(`${source} names an unknown host, ${JSON.stringify(typed)}`, { remedy });
}

export function chooseImplementer(project: Project, options: HostOptions = {}): HostChoice {
  const name = project.config.workflow.implement_host;
  return name ? { name, source: 'workflow.implement_host' } : chooseHost(project, options);
}

/** Undefined with no reviewer. The command host may be any script, so it reviews only where it is named for that. */
export function chooseReviewer(project: Project, options: HostOptions = {}): HostChoice | undefined {
  const name = project.config.workflow.review_host;
  if (name) return name === 'none' ? undefined : { name, source: 'workflow.review_host' };
  const choices = [chooseHost(project, options), chooseImplementer(project, options)];
  return choices.find((choice) => choice.name !== 'builtin' && choice.name !== 'command');
}

export async function selectReviewer(
  project: Project,
  options: HostOptions,
  meter: Meter,
): Promise<ModelHost | undefined> {
  const choice = chooseReviewer(project, options);
  const host = choice && (await openHost(project, choice.name, meter));
  return host?.kind === 'model' ? host : undefined;
}

export function isAgent(name: HostChoice['name']): name is AgentName {
  return name !== 'builtin' && name !== 'openai';
}

async function openHost(project: Project, name: HostChoice['name'], meter: Meter): Promise<Host> {
  if (isAgent(name)) return openAgent(project, name, meter);
  if (name === 'builtin') return { kind: 'builtin', name };
  const settings = openAiSettings(project);
  const { createOpenAiHost } = await import('./openai/openai-host.js');
  return createOpenAiHost(project, settings, meter);
}

async function openAgent(project: Project, name: AgentName, meter: Meter): Promise<AgentHost> {
  const settings = await agentSettings(project, name);
  const { createAgentHost } = await import('./agents/agent-host.js');
  return createAgentHost(project, settings, meter);
}
