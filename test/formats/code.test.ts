import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TiebreakError } from '../../src/base/errors.js';
import { guessScriptImports, readImports } from '../../src/formats/code/imports.js';
import { readDependencies } from '../../src/formats/code/manifests.js';
import { compilePattern } from '../../src/formats/code/patterns.js';
import { createResolver } from '../../src/formats/code/resolve.js';
import { findSyntaxError, parseFile } from '../../src/formats/code/syntax.js';

const importsIn = async (path, text) => readImports(await parseFile(path, text));
const modulesIn = async (path, text) => (await importsIn(path, text)).map(({ module }) => module);

describe('imports', () => {
  test.each([
    [
      'a.ts',
      `import a from 'a'; import type { B } from "b"; import 'c'; export * from 'd'; export type * from 'e';
       import f = require('f'); type G = import('g').G; await import(\`h/\${x}\`); require(\n'i');
       // import 'no'
       export default 'no'; const s = "require('no')"; other('no');`,
      'a b c d e f g h i',
    ],
    ['a.jsx', "import a from 'a'; const p = <p>Don't import 'no'</p>; require('b');", 'a b'],
    ['a.vue', "<template>import 'no'</template>\n<script setup lang=\"ts\">\nimport a from 'a';\n</script>", 'a'],
    [
      'a.py',
      'import a.b as c, d\nfrom ..e import (f,\n g)\ndef h():\n  """import no"""\n  importlib.import_module("i")  # import no\n',
      'a.b d ..e i',
    ],
    ['a.go', 'package a\nimport "a"\nimport (\n _ "b/c"\n // "no"\n x `d`\n)\nvar s = ``\n', 'a b/c d'],
    [
      'A.java',
      'package p.q; import a.B; import static c.D.e; import f.*; class A { g.h.I i = j.k.L.m("no.no.No"); }',
      'a.B c.D.e f g.h.I j.k.L',
    ],
    [
      'a.rs',
      'use a::{b, c::{self, d as e}, f::*}; extern crate g; fn f() { h::i(); b::no(); m!(j::k, "no::no"); }\nmod t { use super::*; }',
      'a::b a::c a::c::d a::f g h::i j::k self',
    ],
  ])('%s', async (path, text, expected) => {
    expect(await modulesIn(path, text)).toEqual(expected.split(' '));
    expect(findSyntaxError(await parseFile(path, text))).toBeUndefined();
  });

  test.each([
    ['a.ts', 'const a = 1;\nconst = ;\n', 2],
    ['a.js', 'function f() {', 1],
    ['a.py', 'x = 1\ndef f(:\n  pass\n', 2],
    ['a.go', 'package a\nfunc f( {}\n', 2],
    ['A.java', 'class A { int x }', 1],
    ['a.rs', 'fn f() { let = ; }', 1],
    ['empty.py', '', undefined],
  ])('a syntax error in %s is found', async (path, text, line) => {
    expect(findSyntaxError(await parseFile(path, text))).toBe(line);
  });

  test('a guess without the parser misses no import', async () => {
    const gap = fc
      .array(fc.constantFrom(' ', '\n', "/* it's */", '// "a\n'), { maxLength: 4 })
      .map((parts) => parts.join(''));
    const form = fc.constantFrom(
      "import~'m';",
      'import~a from~"m";',
      "export * from~'m';",
      'import~(~`m`);',
      "require~(~'m');",
    );
    const noise = fc.constantFrom('', "x = 'from ';", '/* import " */');
    const property = fc.asyncProperty(noise, form, gap, async (before, statement, space) => {
      const text = before + statement.replaceAll('~', ` ${space}`);
      expect(await modulesIn('a.ts', text)).toEqual(['m']);
      expect(guessScriptImports(text).map(({ module }) => module)).toContain('m');
    });
    await fc.assert(property, { seed: 15, numRuns: 100 });
  });

  test('no text in a string or a comment is an import', async () => {
    const noise = fc.array(fc.constantFrom("import 'x'", "require('x')", '"', "'", '`', '\\', '/*', '//', '\n', '${'));
    const property = fc.asyncProperty(noise, async (parts) => {
      const quoted = JSON.stringify(parts.join(' '));
      expect(await modulesIn('a.ts', `const s = ${quoted}; // ${quoted}\nimport 'real';`)).toEqual(['real']);
    });
    await fc.assert(property, { seed: 15, numRuns: 100 });
  });
});

describe('resolving', () => {
  const files = {
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"], }, }, // shared\n}',
    'tsconfig.json': '{ "extends": "./tsconfig.base.json" }',
    'package.json': '{ "imports": { "#db": { "default": "./src/db/index.js" } } }',
    'packages/core/package.json':
      '{ "name": "@acme/core", "exports": { ".": "./dist/index.js", "./x/*": "./dist/*.js" } }',
    'go.mod': 'module example.com/app\n',
    'crates/my-core/Cargo.toml': '[package]\nname = "my-core"\n',
  };
  const empty = `src/db/index.ts src/db/pool.ts src/ui/view.tsx packages/core/src/index.ts packages/core/src/y.ts
    src/app/__init__.py src/app/db/__init__.py src/app/db/models.py src/app/web/__init__.py src/app/web/json.py
    internal/db/db.go internal/db/db_test.go src/main/java/com/acme/db/Pool.java
    crates/my-core/src/lib.rs crates/my-core/src/db/mod.rs crates/my-core/src/db/pool.rs crates/my-core/src/web.rs`;
  const resolve = createResolver({
    paths: new Set([...Object.keys(files), ...empty.split(/\s+/)]),
    read: async (paths) => new Map(paths.map((path) => [path, files[path]])),
  });

  test.each([
    ['src/ui/view.tsx', "import '../db/pool.js'", 'src/db/pool.ts'],
    ['src/ui/view.tsx', "import '../db'", 'src/db/index.ts'],
    ['src/ui/view.tsx', "import '../db/generated.js'", 'src/db/generated.js'],
    ['src/ui/view.tsx', "import '@/db/pool'", 'src/db/pool.ts'],
    ['src/ui/view.tsx', "import '#db'", 'src/db/index.ts'],
    ['src/ui/view.tsx', "import '@acme/core'", 'packages/core/src/index.ts'],
    ['src/ui/view.tsx', "import '@acme/core/x/y'", 'packages/core/src/y.ts'],
    ['src/ui/view.tsx', "import 'redis'", ''],
    ['src/app/web/views.py', 'from ..db import models', 'src/app/db/models.py'],
    ['src/app/web/views.py', 'from app.db import connect', 'src/app/db/__init__.py'],
    ['src/app/web/views.py', 'from . import json', 'src/app/web/json.py'],
    ['src/app/web/views.py', 'import json', ''],
    ['cmd/main.go', 'package m\nimport "example.com/app/internal/db"\n', 'internal/db/db.go'],
    ['src/main/java/com/acme/A.java', 'import static com.acme.db.Pool.open;', 'src/main/java/com/acme/db/Pool.java'],
    ['src/main/java/com/acme/A.java', 'import com.acme.db.*;', 'src/main/java/com/acme/db/Pool.java'],
    ['crates/my-core/src/web.rs', 'use crate::db::pool::Pool;', 'crates/my-core/src/db/pool.rs'],
    ['crates/my-core/src/db/pool.rs', 'use super::super::web;', 'crates/my-core/src/web.rs'],
    ['src/main.rs', 'use my_core::db::open;', 'crates/my-core/src/db/mod.rs'],
    ['src/main.rs', 'use std::io;', ''],
  ])('%s: %s', async (path, text, expected) => {
    const [found] = await importsIn(path, text);
    expect((await resolve(path, found)).join()).toBe(expected);
  });
});

describe('manifests', () => {
  const namesIn = async (path, text) =>
    (await readDependencies(path, text)).map(({ name, isLocal }) => (isLocal ? `(${name})` : name)).join(' ');

  test.each([
    [
      'package.json',
      '{"scripts":{"no":"x"},"dependencies":{"a":"1","x":"npm:@s/b@2"},"devDependencies":{"c":"workspace:*"}}',
      'a @s/b (c)',
    ],
    [
      'requirements-dev.txt',
      '# no\n-r base.txt\na[x]>=1 \\\n  --hash=sha256:0\n-e git+https://h/r.git#egg=b\n./no\nC ; os_name=="nt"',
      'a b C',
    ],
    [
      'pyproject.toml',
      '[project]\nkeywords=["no"]\ndependencies=["a>=1"]\n[dependency-groups]\nt=["b",{include-group="no"}]\n[tool.poetry.dependencies]\npython="3"\nc="1"',
      'a b c',
    ],
    ['Pipfile', '[requires]\npython_version="3"\n[packages]\na="*"\n[dev-packages]\nb={version="1"}', 'a b'],
    [
      'setup.cfg',
      '[options]\npython_requires = >=3\ninstall_requires =\n  a>=1\n  b\npackages = no\n[options.extras_require]\nx = c\n',
      'a b c',
    ],
    [
      'setup.py',
      'BASE = ["a>=1"]\nsetup(packages=["no"], install_requires=BASE + ["b"], extras_require={"no": ["c"]})',
      'b c a',
    ],
    [
      'go.mod',
      'module m\nrequire a.io/a v1.0.0\nrequire (\n\tb.io/b/v2 v2.0.0\n\tno.io/x v1.0.0 // indirect\n)\nreplace a.io/a => ../a\n',
      '(a.io/a) b.io/b/v2',
    ],
    [
      'Cargo.toml',
      '[dependencies]\na="1"\nx={package="b"}\nc={path="../c"}\n[target."cfg(unix)".dev-dependencies.d]\nversion="1"',
      'a b (c) d',
    ],
    [
      'pom.xml',
      `<project><!-- <dependency><groupId>no</groupId></dependency> --><dependencies><dependency><exclusions><exclusion>
       <groupId>no</groupId></exclusion></exclusions><groupId>g</groupId><artifactId>a</artifactId></dependency></dependencies></project>`,
      'g:a',
    ],
    [
      'build.gradle.kts',
      'dependencies {\n api("g.h:a:1")\n // api("no.no:no:1")\n api(project(":no:no"))\n api(group = "g", name = "b")\n}\nmaven("https://h/x")',
      'g.h:a g:b',
    ],
    ['gradle/libs.versions.toml', '[libraries]\na="g:a:1"\nb={module="g:b"}\nc={group="g",name="c"}', 'g:a g:b g:c'],
  ])('%s', async (path, text, expected) => {
    expect(await namesIn(path, text)).toBe(expected);
  });

  test.each(['package.json', 'Cargo.toml', 'pom.xml', 'go.mod', 'setup.py'])('a broken %s is refused', async (path) => {
    await expect(readDependencies(path, '{ <dependency> (')).rejects.toThrow(TiebreakError);
  });
});

describe('syntax patterns', () => {
  test.each([
    ['eval($$$)', 'eval(text)', 'a.ts', '// eval(1)\nconst s = "eval(1)";\neval(\n  s,\n);', [3]],
    ["track('click')", "track('click')", 'a.js', 'track("click"); track("view");', [1]],
    ['print($$$)', 'print(1)', 'a.py', '# print(1)\nprint("a", 2)\n', [2]],
    ['fmt.Println($A)', 'fmt.Println(1)', 'a.go', 'package a\nfunc f() {\n fmt.Println("a")\n}\n', [3]],
    ['System.exit($A)', 'System.exit(1)', 'A.java', 'class A {\n void f() { System.exit(2); }\n}', [2]],
    ['$A.unwrap()', 'x.unwrap()', 'a.rs', 'fn f() {\n a.b().unwrap();\n a.unwrap_or(1);\n}', [2]],
  ])('%s', async (pattern, example, path, text, lines) => {
    const found = await compilePattern(pattern, example).find(await parseFile(path, text));
    expect(found.map(({ line }) => line)).toEqual(lines);
  });

  test.each(['eval((', 'evil($$$)', 'a; b'])('%s does not fit its example', async (pattern) => {
    expect(await compilePattern(pattern, 'eval(1)').fits('TypeScript')).toBe(false);
  });
});
