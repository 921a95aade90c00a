import { useMemo, useState } from 'preact/hooks';
import { lazyModule } from '../shell/lazy-module.js';
import { Button } from './button.js';
import './markdown.css';

const FOLD_AFTER_CHARACTERS = 600;
const FOLD_AFTER_LINES = 14;

const useRenderer = lazyModule(() => import('./render-markdown.js'));

/** Markdown from an issue or an agent. Until the parser has loaded, it shows as plain text. */
export function Markdown({ text, inline = false }: { text: string; inline?: boolean }) {
  const { module, error } = useRenderer();
  const rendered = useMemo(() => module?.renderMarkdown(text, inline), [module, text, inline]);
  const Tag = inline ? 'span' : 'div';
  return (
    <Tag class={rendered ? 'markdown' : 'prose'} aria-busy={!module && !error}>
      {rendered ?? text}
    </Tag>
  );
}

/** The same, with a long text folded to its first lines. */
export function FoldedMarkdown({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const long = text.length > FOLD_AFTER_CHARACTERS || text.split('\n').length > FOLD_AFTER_LINES;
  return (
    <div>
      <div class={long && !open ? 'folded' : undefined}>
        <Markdown text={text} />
      </div>
      {long && (
        <Button variant="quiet" small aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Show less' : 'Show all'}
        </Button>
      )}
    </div>
  );
}
