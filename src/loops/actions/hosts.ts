import type { Host } from '../../hosts/index.js';
import { chooseHost, chooseImplementer, createMeter, isAgent, type Meter, selectHosts } from '../../hosts/index.js';
import type { Project } from '../../project/project.js';
import type { StepSetting } from './step.js';

export interface ServiceOptions {
  /** The value of `--host`. */
  readonly host?: string;
  /** For `ll-loop`, which also honours `orchestration.host_cli`. */
  readonly legacyFallback?: boolean;
  /** Of the host that takes prompts. A state's own `model` beats it. */
  readonly model?: string;
  /** Of the host that judges output. */
  readonly llmModel?: string;
  /** No model is asked and no agent started, whatever is configured. */
  readonly noLlm?: boolean;
}

type Opened = Pick<StepSetting, 'project' | 'host' | 'agent' | 'meter' | 'choice'>;

interface LoopHosts {
  readonly meter: Meter;
  readonly judge: Host;
  forModel(model: string | undefined): Promise<Opened>;
}

/** The hosts of one run. Whatever their models, one meter counts for them all. Throws for one that cannot be used. */
export async function loopHosts(configured: Project, options: ServiceOptions): Promise<LoopHosts> {
  const project = options.noLlm ? withoutAgent(configured) : configured;
  const choice = { host: options.noLlm ? 'builtin' : options.host, legacyFallback: options.legacyFallback };
  const meter = createMeter(project.config);
  const reader = chooseHost(project, choice).name;
  const implementer = chooseImplementer(project, choice).name;
  const prompted = isAgent(implementer) ? implementer : reader;

  const open = async (name: typeof reader, model: string | undefined): Promise<Opened> => {
    const view = withModel(project, name, model);
    return { ...(await selectHosts(view, { ...choice, meter })), project: view, choice };
  };
  const judging = reader === 'builtin' ? prompted : reader;
  const { host, agent } = await open(judging, options.llmModel ?? (judging === prompted ? options.model : undefined));
  const opened = new Map<string | undefined, Opened>();
  return {
    meter,
    judge: host.kind === 'model' ? host : (agent ?? host),
    async forModel(model = options.model) {
      const hosts = opened.get(model) ?? (await open(prompted, model));
      opened.set(model, hosts);
      return hosts;
    },
  };
}

function withoutAgent(project: Project): Project {
  const { config } = project;
  return { ...project, config: { ...config, workflow: { ...config.workflow, implement_host: 'builtin' } } };
}

/** A model's name means something to one host only, so the others keep their own. */
function withModel(project: Project, name: ReturnType<typeof chooseHost>['name'], model: string | undefined): Project {
  if (!model || name === 'builtin') return project;
  const { config } = project;
  const settings = config.hosts[name];
  const steps = Object.fromEntries(
    Object.entries(settings.steps ?? {}).map(([step, own]) => [step, { ...own, model }]),
  );
  return { ...project, config: { ...config, hosts: { ...config.hosts, [name]: { ...settings, model, steps } } } };
}
