// Markdown becomes elements, never an HTML string: tags in the text stay text, and no picture is fetched.
import MarkdownIt from 'markdown-it';
import { type ComponentChild, h } from 'preact';

const parser = new MarkdownIt({ html: false });
type Token = ReturnType<typeof parser.parse>[number];

export function renderMarkdown(text: string, inline: boolean): ComponentChild[] {
  return renderTokens((inline ? parser.parseInline(text, {}) : parser.parse(text, {})).values());
}

/** Takes tokens up to the one that closes the element around them. */
function renderTokens(tokens: Iterator<Token>): ComponentChild[] {
  const children: ComponentChild[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting !== -1; next = tokens.next()) {
    const token = next.value;
    children.push(token.nesting === 1 ? renderElement(token, renderTokens(tokens)) : renderLeaf(token));
  }
  return children;
}

function renderElement(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  // The page has its own headings above these.
  if (token.type === 'heading_open') return h('h4', null, children);
  if (token.type === 'ordered_list_open') return h('ol', { start: Number(token.attrGet('start') ?? 1) }, children);
  if (token.type !== 'link_open') return h(token.tag, null, children);
  const href = String(token.attrGet('href'));
  if (!/^https?:\/\//i.test(href)) return children;
  return h('a', { href, title: href, target: '_blank', rel: 'noreferrer' }, children);
}

function renderLeaf({ type, content, children }: Token): ComponentChild {
  switch (type) {
    case 'inline':
      return renderTokens((children ?? []).values());
    case 'code_inline':
      return h('code', null, content);
    case 'fence':
    case 'code_block':
      return h('pre', null, content);
    case 'softbreak':
      return ' ';
    case 'hardbreak':
      return h('br', null);
    case 'hr':
      return h('hr', null);
    case 'image':
      return `[picture: ${content}]`;
    default:
      return content;
  }
}
