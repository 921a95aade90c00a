import { UsageError } from '../base/errors.js';
import { shortHash } from '../base/hash.js';
import { recordPath, type ScenarioRecord, writeRecords } from '../decisions/index.js';
import type { Project } from '../project/project.js';
import { scenarioCalled } from './compile/choices.js';
import type { Picks } from './compile/model.js';

/** Keeps only the choices that were given, so that the scenario follows the log in all others. Gives the file. */
export async function saveScenario(project: Project, typed: string, picks: Picks): Promise<string> {
  const name = typed.trim();
  if (!/[\p{L}\p{N}]/u.test(name)) {
    throw new UsageError(`the name ${JSON.stringify(typed)} holds no letter or digit`, { remedy: 'Give another.' });
  }
  const selections = Object.fromEntries(picks);
  let scenario: ScenarioRecord = { schema_version: 1, record_type: 'scenario', id: idFor(name), name, selections };
  let path = recordPath(scenario);
  await writeRecords(
    project,
    ({ scenarios, renamed }) => {
      const namesake = scenarioCalled(scenarios, name);
      if (namesake) scenario = { ...namesake, selections };
      path = recordPath(scenario, renamed);
      return [scenario];
    },
    { mayReplace: () => true },
  );
  return path;
}

/** Where the id cannot spell the name, a hash keeps it apart from other names. */
function idFor(name: string): string {
  const spelt = name.toLowerCase().replace(/\s+/g, '-');
  const words = spelt.match(/[a-z\d]+/g) ?? ['scenario'];
  return /^[a-z\d][\w.-]{0,79}$/.test(spelt) ? spelt : `${words.join('-').slice(0, 60)}-${shortHash(spelt)}`;
}
