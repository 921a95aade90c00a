import { sentenceCase } from '../decisions/wording.js';
import { href } from '../shell/router.js';
import { undoChange } from '../shell/use-action.js';
import { Badge } from '../ui/badge.js';
import { FoldedMarkdown } from '../ui/markdown.js';
import { EntryLink, Message } from '../ui/message.js';
import { Part } from '../ui/part.js';
import { useReason, Verdict } from './controls.js';
import type { Proposal } from './items.js';
import { DetailHead, Quotes } from './parts.js';
import { useSettle } from './use-settle.js';

export function ProposalDetail({ proposal, onDone }: { proposal: Proposal; onDone: () => void }) {
  const {
    id,
    hash: seen,
    title,
    statement,
    rationale,
    source,
    confidence,
    files,
    supersedes,
    enforcement,
    check,
  } = proposal;
  const [reason, reasonField] = useReason();
  const { settle, disabled, notice } = useSettle(seen, onDone);
  const review = (path: '/api/confirm' | '/api/dismiss', message: string) => () =>
    settle(path, { id, seen, reason }, (report) => ({ message, undo: undoChange(report) }));
  return (
    <article class="card stack">
      <DetailHead
        title={title}
        facts={
          <>
            <Badge tone="info">Proposed {proposal.type}</Badge>
            {enforcement && <Badge tone={enforcement === 'required' ? 'warn' : 'neutral'}>{enforcement}</Badge>}
            {source && <span>Source: {source}</span>}
            {confidence !== null && <span>Confidence: {Math.round(confidence * 100)}%</span>}
            <a href={href('decisions', id)}>Open in the log</a>
          </>
        }
      >
        {statement !== title && <FoldedMarkdown text={statement} />}
        <p class="prose">
          <Message text={rationale} />
        </p>
        <p class="muted small">It binds nothing until you confirm it.</p>
      </DetailHead>
      {supersedes.length > 0 && (
        <Part title="It would retire">
          {supersedes.map((other) => (
            <EntryLink key={other} id={other} />
          ))}
        </Part>
      )}
      {check && (
        <Part title="Every diff would be checked">
          {Object.entries(check).map(([key, value]) => (
            <p key={key}>
              {sentenceCase(key)}: <code>{[value].flat().join(', ')}</code>
            </p>
          ))}
        </Part>
      )}
      {files.length > 0 && (
        <Part title="It would govern">
          <div class="row">
            {files.map((file) => (
              <code key={file}>{file}</code>
            ))}
          </div>
        </Part>
      )}
      <Quotes evidence={proposal.evidence} />
      {notice}
      <Verdict
        disabled={disabled}
        onConfirm={review('/api/confirm', 'Confirmed. It now binds.')}
        onReject={review('/api/dismiss', 'Dismissed.')}
      >
        {reasonField}
      </Verdict>
    </article>
  );
}
