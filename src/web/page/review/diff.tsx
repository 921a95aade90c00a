import { useMemo, useState } from 'preact/hooks';
import { lazyModule } from '../shell/lazy-module.js';
import { Badge } from '../ui/badge.js';
import { Part } from '../ui/part.js';
import { ErrorState, Loading } from '../ui/states.js';
import { count } from '../ui/text.js';
import type { DiffFile } from './render-diff.js';

// A file starts closed if it is longer than the first, or the files above it hold more than the second.
const OPEN_FILE_LINES = 400;
const OPEN_LINES = 2000;

const useRenderer = lazyModule(() => import('./render-diff.js'));

export function Diff({ patch }: { patch: string }) {
  const { module, error } = useRenderer();
  const files = useMemo(() => module?.parseDiff(patch), [module, patch]);
  if (!module || !files) return error ? <ErrorState error={error} retry={() => location.reload()} /> : <Loading />;
  let room = OPEN_LINES;
  const fits = ({ addedLines, deletedLines }: DiffFile): boolean => {
    if (addedLines + deletedLines > OPEN_FILE_LINES) return false;
    room -= addedLines + deletedLines;
    return room >= 0;
  };
  return (
    <Part title={`Changes in ${count(files.length, 'file')}`}>
      {files.map((file) => (
        <File key={`${file.oldName} ${file.newName}`} file={file} startsOpen={fits(file)} render={module.renderFile} />
      ))}
    </Part>
  );
}

interface FileProps {
  readonly file: DiffFile;
  readonly startsOpen: boolean;
  readonly render: (file: DiffFile) => string;
}

function File({ file, startsOpen, render }: FileProps) {
  const { oldName, newName, isNew, isDeleted, isRename, oldMode, newMode, addedLines, deletedLines } = file;
  const [open, setOpen] = useState(startsOpen);
  const markup = useMemo(() => (open ? render(file) : ''), [open, file]);
  return (
    <details class="review-box diff-file" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="mono">{isRename ? `${oldName} → ${newName}` : isDeleted ? oldName : newName}</span>
        {isNew && <Badge tone="good">New</Badge>}
        {isDeleted && <Badge tone="bad">Deleted</Badge>}
        {newMode && (
          <Badge tone="warn">
            Mode {oldMode} → {newMode}
          </Badge>
        )}
        <span class="diff-counts">
          <span class="tone-good">+{addedLines}</span> <span class="tone-bad">−{deletedLines}</span>
        </span>
      </summary>
      <div dangerouslySetInnerHTML={{ __html: markup }} />
    </details>
  );
}
