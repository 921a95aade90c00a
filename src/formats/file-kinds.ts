export type FileKind = 'code' | 'test' | 'doc' | 'config' | 'other';

const CODE =
  /\.([cm]?[jt]sx?|pyi?|go|rs|rb|java|kts?|scala|swift|c|h|cc|cpp|hpp|cs|php|sh|bash|lua|exs?|dart|vue|svelte|sql|s?css|html)$/i;
const DOC = /\.(mdx?|rst|adoc|txt)$/i;
const CONFIG = /\.(jsonc?|ya?ml|toml|ini|cfg|conf|xml|gradle|properties|tf)$|(^|\/)(Makefile|Dockerfile|go\.mod)$/i;
const TEST = /(^|\/)(tests?|specs?|__tests__)\/|(^|\/)test_|[._-](test|spec)\.\w+$|[a-z]Tests?\.\w+$/;
const GENERATED = /\.min\.\w+$|(^|\/)(package-lock\.json|pnpm-lock\.yaml)$|(^|\/)(node_modules|vendor)\//;

export function classifyFile(path: string): FileKind {
  if (GENERATED.test(path)) return 'other';
  if (CODE.test(path)) return TEST.test(path) ? 'test' : 'code';
  if (CONFIG.test(path)) return 'config';
  return DOC.test(path) ? 'doc' : 'other';
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A path without its last extension. */
export function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.\w+$/, '');
}

export function isMarkdown(path: string): boolean {
  return /\.(?:md|mdx|markdown|mdown|mkd)$/i.test(path);
}
