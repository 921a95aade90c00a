import { type Command, Option } from 'commander';
import { drawDiagram, expandedDefinition, loadSubLoops, namesIssueMachine, openLoop } from '../../loops/index.js';
import { loadProject, report } from '../command.js';
import { formatLoop } from './loop-text.js';
import { addLoopExamples, loopArgument } from './program.js';

type Flags = Readonly<Partial<Record<'builtin' | 'verbose' | 'resolved' | 'diagram' | 'showDiagrams', boolean>>>;

export function define(command: Command): void {
  command
    .argument('<loop>', 'a name or a path; `issue` draws the machine of `tiebreak run`', loopArgument)
    .option('--diagram', 'print a Mermaid diagram')
    .addOption(new Option('--show-diagrams [style]').hideHelp())
    .option('--resolved', 'also show its sub-loops')
    .option('--builtin', 'look only among the built-in loops')
    .option('-v, --verbose', 'show each action whole')
    .action(async (name: string, { builtin, verbose, resolved, diagram, showDiagrams }: Flags) => {
      const project = await loadProject(command);
      const named = { loop: name, builtin };
      const loop = namesIssueMachine(project, named) ? undefined : openLoop(project, named);
      if (!loop || diagram || showDiagrams) {
        const drawn = { loop: loop?.name ?? name, diagram: await drawDiagram(loop) };
        return report(command, drawn, () => drawn.diagram.trimEnd());
      }
      const subLoops = resolved ? loadSubLoops(project, loop) : undefined;
      const shown = new Map([loop, ...(subLoops?.values() ?? [])].map((each) => [each.path, each]));
      report(command, expandedDefinition(loop, subLoops), () =>
        [...shown.values()].map((each) => formatLoop(project, each, verbose)).join('\n\n'),
      );
    });
  addLoopExamples(command, 'show autodev', 'show autodev --diagram', 'show issue --diagram');
}
