import { posix } from 'node:path';
import { baseName } from './file-kinds.js';
import { PYTHON, pythonImport, SCRIPT, scriptSpecifiers, toModulePath } from './imports.js';

interface Line {
  readonly path: string;
  readonly text: string;
}

const IMPORT_LINE = /^\s*(pub |@|#\s*)?(import|use|using|mod|include|require\w*|source|load|alias|\.)[\s(]/;

/** The word that any import of a file must hold. */
export function moduleWord(path: string): string {
  return baseName(toModulePath(path));
}

/** Whether a line that holds the module's word imports that very file. */
export function imports(hit: Line, target: string): boolean {
  if (hit.path === target || isComment(hit.text)) return false;
  if (SCRIPT.test(hit.path)) return importsScript(hit, target);
  if (PYTHON.test(hit.path)) return PYTHON.test(target) && importsPython(hit, toModulePath(target));
  if (posix.extname(hit.path) === '.go')
    return target.endsWith('.go') && hit.text.includes(`/${toModulePath(target)}"`);
  return !SCRIPT.test(target) && !PYTHON.test(target) && IMPORT_LINE.test(hit.text);
}

export function isComment(text: string): boolean {
  return /^\s*(\/\/|\/?\*|#(?!\s*include)|--)/.test(text);
}

function importsScript({ path, text }: Line, target: string): boolean {
  return scriptSpecifiers(text).some((specifier) => {
    const isRelative = specifier.startsWith('.');
    const named = isRelative ? posix.join(posix.dirname(path), specifier) : specifier.replace(/^[@~#]\w*\//, '');
    if (named === target) return true;
    if (!SCRIPT.test(target)) return false;
    const module = named.replace(SCRIPT, '').replace(/\/(index)?$/, '');
    if (isRelative) return module === toModulePath(target);
    // A bare word is a package; with a slash it may be an alias for a folder of the project.
    return specifier.includes('/') && `/${toModulePath(target)}`.endsWith(`/${module}`);
  });
}

function importsPython({ path, text }: Line, module: string): boolean {
  const { names, folder, isRelative } = pythonImport(path, text);
  return names.some((name) => {
    if (posix.join(folder, name) === module) return true;
    if (isRelative) return false;
    // `import json` is not `app/json.py`, so one word counts only near the root.
    return name.includes('/') ? `/${module}`.endsWith(`/${name}`) : module.replace(/^(src|lib)\//, '') === name;
  });
}
