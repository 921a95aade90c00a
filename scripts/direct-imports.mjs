// esbuild puts all that a folder's index.ts names into every command that imports one name from it.
// Pointing each import at the file that defines the name lets a quick command load only what it uses.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const INDEX = String.raw`'(\.[^']*)/index\.js'`;
const STATIC = new RegExp(String.raw`^(import|export) \{([^}]*)\} from ${INDEX};`, 'gm');
const DESTRUCTURED = new RegExp(String.raw`\{([^{}]*)\} = await import\(\s*${INDEX}\s*\)`, 'g');
const MEMBER = new RegExp(String.raw`\(await import\(${INDEX}\)\)\.(\w+)`, 'g');

/** Gives a function that reads a source file with its imports made direct. It remembers what it has read. */
export function sourceReader() {
  const indexes = new Map();
  const sources = new Map();
  return (path) => {
    const fileOf = (folder, name) => {
      const index = resolve(dirname(path), folder, 'index.ts');
      if (!indexes.has(index)) indexes.set(index, readIndex(index));
      return `${folder}/${indexes.get(index).get(name.split(/ as |:/)[0]) ?? 'index.js'}`;
    };
    if (!sources.has(path)) sources.set(path, withDirectImports(readFileSync(path, 'utf8'), fileOf));
    return sources.get(path);
  };
}

export function directImports(read) {
  return {
    name: 'direct-imports',
    setup(bundler) {
      bundler.onLoad({ filter: /\.tsx?$/ }, ({ path }) => ({ contents: read(path), loader: 'default' }));
    },
  };
}

function withDirectImports(text, fileOf) {
  return text
    .replace(STATIC, (_, keyword, list, folder) =>
      valueNames(list)
        .map((name) => `${keyword} { ${name} } from '${fileOf(folder, name)}';`)
        .join('\n'),
    )
    .replace(DESTRUCTURED, (_, list, folder) => {
      const files = new Set(valueNames(list).map((name) => fileOf(folder, name)));
      return `{${list}} = {${[...files].map((file) => `...(await import('${file}'))`).join(', ')}}`;
    })
    .replace(MEMBER, (_, folder, name) => `(await import('${fileOf(folder, name)}')).${name}`);
}

function readIndex(path) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').matchAll(/^export \{([^}]*)\} from '([^']+)';/gm) : [];
  return new Map([...lines].flatMap(([, list, file]) => valueNames(list).map((name) => [name, join(file)])));
}

function valueNames(list) {
  return list
    .split(',')
    .map((name) => name.trim())
    .filter((name) => name && !name.startsWith('type '));
}
