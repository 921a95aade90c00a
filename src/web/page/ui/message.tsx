import { truncated } from '../../../base/wording.js';
import { formatTime } from '../runs/wording.js';
import { href } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { InlineText } from './text.js';

const ENTRY_ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/;
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/;
// An id that is followed by its entry's words needs no other name. Code spans hold commands, which stay as they are.
const PARTS = new RegExp(`(\`[^\`\n]+\`|(?<![\\w/-])${ENTRY_ID.source}(?: \\(".+?"\\))?|${TIME.source})`);
const LONGEST_NAME = 60;

/** A sentence of Tiebreak's own, with each entry's id as a link by name, and each time in the reader's zone. */
export function Message({ text }: { text: string }) {
  return (
    <>
      {text.split(PARTS).map((part, index) => {
        if (index % 2 === 0 || part.startsWith('`')) return <InlineText key={index} text={part} />;
        const [id] = ENTRY_ID.exec(part) ?? [];
        return id ? <EntryLink key={index} id={id} name={part.slice(id.length + 3, -2)} /> : formatTime(part);
      })}
    </>
  );
}

/** Without a `name`, the entry is asked for its own. */
export function EntryLink({ id, name = '' }: { id: string; name?: string }) {
  const { data, loading } = useApi('/api/entry', name ? null : { id });
  const own = data && truncated(data.title || data.statement, LONGEST_NAME);
  return (
    <a href={href('decisions', id)} aria-busy={loading}>
      <InlineText text={name || own || id.slice(0, 8)} />
    </a>
  );
}
