import { entry } from './compile/fixture.js';

const many = (folder, text, count = 8) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/${folder}/part${n}.ts`, text]));

/** Four layers, with one import that a rule forbids. */
export const LAYERED = {
  'package.json': {
    name: 'shop',
    dependencies: { axios: '1', pg: '8', 'left-pad': '1' },
    devDependencies: { vitest: '4' },
  },
  ...many('web', "import '../billing/part0.js';\nimport '../store/part0.js';\nimport 'node:fs';\n"),
  ...many('billing', "import '../store/part0.js';\nimport axios from 'axios';\n"),
  ...many('store', "import '../base/part0.js';\nimport pg from 'pg';\n"),
  ...many('base', 'export {};\n'),
  'src/store/report.ts': "// Totals.\nimport '../web/part1.js';\nimport 'axios/lib/utils.js';\n",
  'test/web.test.ts': "import 'vitest';\nimport '../src/web/part0.js';\n",
  ...entry('no-web-in-store', {
    type: 'rule',
    rule: 'The store never imports the web layer',
    enforcement: 'required',
    check: { paths: ['src/store'], forbid_import: ['src/web'] },
  }),
  ...entry('http', {
    title: 'HTTP client',
    rule: 'Use axios for HTTP',
    files: ['src/billing'],
    selected: 'A',
    options: [
      { label: 'A', title: 'Use axios' },
      { label: 'B', title: 'Use the `undici` package' },
      { label: 'C', title: 'Shell out to curl', vetoes: ['breaks required rule no-shell'] },
    ],
  }),
};
