import { BUILD } from '../../../base/build.js';
import type { AuditReport, RuleRow } from '../../../rules/index.js';
import { placeOf } from './place.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub's limit for a rule's descriptions. */
const DESCRIPTION_CHARACTERS = 1024;

type Described = Pick<RuleRow, 'id' | 'kind' | 'level' | 'rule' | 'reason'> & Partial<Pick<RuleRow, 'state'>>;

/** The report as SARIF 2.1.0, with the properties that GitHub's code scanning requires. */
export function sarifLog(report: AuditReport): object {
  const rules = new Map<string, Described>(report.rules.map((row) => [row.id, row]));
  // An entry that the change retires has findings, but no row.
  for (const finding of report.findings) {
    if (!rules.has(finding.entry)) rules.set(finding.entry, { ...finding, id: finding.entry });
  }
  const ids = [...rules.keys()];
  const results = report.findings.map((finding) => {
    const place = placeOf(report, finding);
    return {
      ruleId: finding.entry,
      ruleIndex: ids.indexOf(finding.entry),
      level: finding.level,
      message: messageOf(finding.message),
      locations: place ? [locationOf(place)] : [],
    };
  });
  const driver = { name: 'Tiebreak', version: BUILD.version, rules: [...rules.values()].map(descriptorOf) };
  return { $schema: SCHEMA, version: '2.1.0', runs: [{ tool: { driver }, results }] };
}

function descriptorOf({ id, kind, level, rule, reason, state }: Described): object {
  const statement = rule || `${kind} ${id}`;
  const whole = reason ? `${statement}\nReason: ${reason}` : statement;
  const within = (text: string): object => ({ text: messageOf(text).text.slice(0, DESCRIPTION_CHARACTERS) });
  return {
    id,
    shortDescription: within(statement),
    fullDescription: within(whole),
    help: messageOf(whole),
    defaultConfiguration: { level },
    properties: { kind, state },
  };
}

/** In a SARIF message `{0}` is a placeholder and `[text](target)` a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') };
}

function locationOf({ path, line }: { path: string; line: number }): object {
  const uri = path.split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: line } } };
}
