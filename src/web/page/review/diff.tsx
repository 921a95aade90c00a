import { useMemo, useState } from 'preact/hooks';
import { lazyModule } from '../shell/lazy-module.js';
import { Badge } from '../ui/badge.js';
import { Part } from '../ui/part.js';
import { ErrorState, Loading } from '../ui/states.js';
import { count } from '../ui/text.js';
import type { DiffFile, DiffRow } from './read-diff.js';

// A file starts closed if it is longer than the first, or the files above it hold more than the second.
const OPEN_FILE_LINES = 400;
const OPEN_LINES = 2000;
const PLAIN_FILE = '100644';
const SIGNS = { added: '+', removed: '−', same: '', note: '' };

const useReader = lazyModule(() => import('./read-diff.js'));

export function Diff({ patch }: { patch: string }) {
  const { module, error } = useReader();
  const files = useMemo(() => module?.readFiles(patch), [module, patch]);
  if (!module || !files) return error ? <ErrorState error={error} retry={() => location.reload()} /> : <Loading />;
  let room = OPEN_LINES;
  const fits = ({ added, removed }: DiffFile): boolean => {
    if (added + removed > OPEN_FILE_LINES) return false;
    room -= added + removed;
    return room >= 0;
  };
  return (
    <Part title={files.length > 0 ? `Changes in ${count(files.length, 'file')}` : 'No file has changed'}>
      {files.map((file, index) => (
        <File key={`${index} ${file.name}`} file={file} startsOpen={fits(file)} readRows={module.readRows} />
      ))}
    </Part>
  );
}

interface FileProps {
  readonly file: DiffFile;
  readonly startsOpen: boolean;
  readonly readRows: (file: DiffFile) => DiffRow[];
}

function File({ file, startsOpen, readRows }: FileProps) {
  const { name, isCreate, isDelete, isBinary, oldMode = PLAIN_FILE, newMode = oldMode, added, removed } = file;
  const [open, setOpen] = useState(startsOpen && file.hunks.length > 0);
  const rows = useMemo(() => (open ? readRows(file).map(drawRow) : []), [open, file]);
  return (
    <details class="review-box diff-file" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="mono">{name}</span>
        {isCreate && <Badge tone="good">New</Badge>}
        {isDelete && <Badge tone="bad">Deleted</Badge>}
        {isBinary && <Badge>Binary</Badge>}
        {newMode !== oldMode && <Badge tone="warn">Mode {newMode}</Badge>}
        <span class="diff-counts">
          <span class="tone-good">+{added}</span> <span class="tone-bad">−{removed}</span>
        </span>
      </summary>
      <div class="diff-rows">{rows}</div>
    </details>
  );
}

function drawRow({ kind, oldLine, newLine, parts }: DiffRow, index: number) {
  return (
    <div key={index} data-kind={kind}>
      <span class="diff-old">{oldLine}</span>
      <span>{newLine}</span>
      <span>{SIGNS[kind]}</span>
      <span class="diff-text">
        {parts.map(({ text, changed }, at) => (changed ? <mark key={at}>{text}</mark> : text))}
      </span>
    </div>
  );
}
