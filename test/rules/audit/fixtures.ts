import { audit } from '../../../src/rules/audit/audit.js';
import { sandbox } from '../../support/sandbox.js';

export const pathOf = (id) => `.ll/decisions.d/${id}.json`;
const entry = (id, fields) => ({ [pathOf(id)]: { id, category: 'style', rationale: 'It is noise', ...fields } });

export const rule = (id, check, more) =>
  entry(id, { type: 'rule', rule: 'Do not debug in place', enforcement: 'required', check, ...more });
export const coupling = (id, if_changed, then_check, more) =>
  entry(id, { type: 'coupling', if_changed, then_check, tier: 'hard', ...more });
export const exception = (id, rule_ref, more) => entry(id, { type: 'exception', rule_ref, issue: '', ...more });

export const NO_DEBUG = rule('R', { forbid: 'debug\\(' });

/** A repository with these files committed. `audit` judges it in this process. */
export function repository(files, options) {
  const box = sandbox({ '.ll/ll-config.json': {}, ...files }, options);
  return Object.assign(box, {
    audit: async ({ open, ...input } = {}) =>
      audit(await box.open({ defaultConfig: true, ...open }), { runCommands: true, ...input }),
    stage: (more = {}) => {
      box.write(more);
      box.git('add', '--all');
    },
  });
}

export const places = ({ findings }) => findings.map(({ path, line }) => `${path}:${line}`).sort();
export const states = ({ rules }) => Object.fromEntries(rules.map(({ id, state }) => [id, state]));
export const levels = ({ findings }) => findings.map(({ entry, level }) => `${entry} ${level}`);
