import type { Config } from '../../project/config.js';

export type LandMode = 'merge' | 'branch' | 'pr';

export function getLandMode({ workflow, parallel }: Config): LandMode {
  return workflow.land ?? (parallel.use_feature_branches ? 'branch' : 'merge');
}
