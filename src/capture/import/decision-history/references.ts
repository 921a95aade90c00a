import { join } from 'node:path';
import { TiebreakError } from '../../../base/errors.js';
import { sha256 } from '../../../base/hash.js';
import { LIMITS } from '../../../base/limits.js';
import type { Ref } from '../../../decisions/index.js';
import { snapshotOf } from '../../../decisions/index.js';
import { decodeText } from '../../../formats/text.js';
import { fs } from '../../../platform/fs.js';
import { bytesOf } from '../files.js';
import type { ForeignLog } from '../record.js';
import { textList, type Values } from '../values.js';

/** Checks a record's reference files, and gives a snapshot of each. The YAML forms have no hashes for them. */
export function referencesOf(log: ForeignLog, values: Values, isYaml: boolean): { ref: Ref; text: string }[] {
  const hashes = new Map(
    textList(values, 'ref_hashes').map((item) => {
      const split = item.lastIndexOf('=');
      return [item.slice(0, split), item.slice(split + 1).toLowerCase()];
    }),
  );
  return textList(values, 'refs').map((path) => {
    const fault = (cause: string): TiebreakError => new TiebreakError(`the reference ${path} ${cause}`);
    if (!/^ref\/[^\\\p{Cc}]+\.md$/iu.test(path) || path.split('/').includes('..')) {
      throw fault('is not a Markdown file under ref/');
    }
    const file = join(log.folder, path);
    if (!fs.existsSync(file)) throw fault('is missing');
    const bytes = bytesOf(log, file, { within: join(log.folder, 'ref'), maxBytes: LIMITS.referenceBytes });
    const source = log.name(file);
    const text = decodeText(bytes, source).text.replaceAll('\r\n', '\n');
    const stated = hashes.get(path);
    if (stated === undefined && !isYaml) throw fault('has no hash');
    // A checkout may have converted its line ends, either way.
    const forms = [bytes, text, text.replaceAll('\n', '\r\n')];
    if (stated !== undefined && !forms.some((form) => sha256(form) === stated)) throw fault('does not match its hash');
    return { ref: { ...snapshotOf({ path, text }), source }, text };
  });
}
