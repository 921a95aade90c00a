import type { Diagnostic } from '../../base/diagnostics.js';
import { passageHash } from '../../formats/passages.js';
import type { Entry } from '../entry.js';
import { applyJudgements, danglingReferences } from './effective.js';
import { knownEntities } from './known-entities.js';
import { type Architecture, type ArchitectureRecord, recordPath, type Statement } from './record.js';

interface RecordFault extends Diagnostic {
  readonly level: 'error' | 'warning';
}

/** What is wrong between the records, or between them and the log. */
export function checkRecords(records: Architecture, entries: readonly Entry[]): RecordFault[] {
  const faults: RecordFault[] = [];
  const add = (level: RecordFault['level'], record: ArchitectureRecord, message: string, remedy: string): void => {
    faults.push({ level, path: recordPath(record, records.renamed), message, remedy });
  };
  const entities = knownEntities(records, entries);
  const evidence = new Set(records.evidence.map(({ id }) => id));
  const held = applyJudgements(records);
  for (const record of records.evidence) {
    if (passageHash(record.quote) === record.hash) continue;
    add('error', record, 'the quote does not match its hash', 'Restore the file from git.');
  }
  for (const record of [...held.entities, ...held.relationships, ...held.aliases, ...held.claims]) {
    for (const message of danglingReferences(record, entities, evidence)) {
      // A judgement outlives what it was about.
      if ('reviewer' in record) add('warning', record, message, 'Restore that, or reject this statement.');
      else add('error', record, message, 'Restore that, or remove this file.');
    }
  }
  for (const statements of [records.claims, records.aliases] as (readonly Statement[])[]) {
    const ids = new Set(statements.map(({ id }) => id));
    for (const record of statements.filter(({ undoes }) => undoes !== undefined && !ids.has(undoes))) {
      add('error', record, `it undoes ${record.undoes}, which is missing`, 'Restore that, or remove this file.');
    }
  }
  for (const { members, rejected } of held.blocked) {
    const message = `it says that ${rejected.subject} and ${rejected.object} differ, while other links join ${members.join(', ')}`;
    add('warning', rejected, message, 'None of them is merged until one of these judgements is undone.');
  }
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  for (const scenario of records.scenarios) {
    for (const [decision, option] of Object.entries(scenario.selections)) {
      const entry = byId.get(decision);
      // An issue's waiting question is not in the log.
      if (entry ? entry.options?.some(({ label }) => label === option) : /^[A-Z]+-\d+/.test(decision)) continue;
      const message = `it selects ${decision}=${option}, and the log has no such ${entry ? 'option' : 'decision'}`;
      add('warning', scenario, message, 'Save the scenario again, or remove it.');
    }
  }
  return faults;
}
