import type { Project } from '../../project/project.js';
import { locateOptions } from './locate-options.js';

interface Decidability {
  readonly id: string;
  /** Whether any question gives two or more options. A lone option is no choice. */
  readonly decidable: boolean;
  readonly count: number;
  readonly heading: string | null;
  readonly open_questions: number;
}

export async function checkDecidable(project: Project, input: { readonly id: string }): Promise<Decidability> {
  const { id, count, heading, questions } = await locateOptions(project, input);
  return {
    id,
    decidable: count > 0,
    count,
    heading,
    open_questions: questions.filter(({ answered }) => !answered).length,
  };
}
