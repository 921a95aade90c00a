// The real runners, through commands as people write them. A test is skipped where its toolchain is missing.
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.js';
import { record } from '../../workflow/verify/record.js';
import { has, installed } from './toolchains.js';

const SUITE = `describe('cart', () => {
  it('adds', () => {});
  it('rounds', () => { throw new Error('off by one'); });
  it.skip('taxes', () => {});
});`;

async function expectTests(box, command, [failed, passed, skipped], options) {
  const { exitCode, lines, failure, stdout } = await record(box.root, command, options);
  expect(lines, stdout).toEqual([`failed ${failed}`, `passed ${passed}`, `skipped ${skipped}`]);
  expect(exitCode).not.toBe(0);
  expect(failure).toContain('off by one');
}

test.each([
  ['node -e 0 && c8 mocha --reporter dot', ['mocha@10', 'c8@10'], ' '],
  ['mocha --parallel --no-warnings', ['mocha@11'], ' '],
  ['jest --silent test', ['jest@29'], ' > '],
  ['NODE_OPTIONS=--experimental-vm-modules jest --reporters=summary', ['jest@30'], ' > '],
  ['vitest --globals', ['vitest@2'], ' > '],
  ['vitest run --globals --reporter=dot', ['vitest@4'], ' > '],
])('npm test with `%s`', async (script, packages, gap) => {
  const box = sandbox({ 'package.json': { scripts: { test: script } }, 'test/a.test.js': SUITE }, { git: false });
  symlinkSync(installed(...packages), box.path('node_modules'));
  const names = ['rounds', 'adds', 'taxes'].map((name) => `test/a.test.js: cart${gap}${name}`);
  await expectTests(box, 'npm test', names);
});

test.each(['20', '22', '24'])('node:test in the packages of a workspace, on Node %s', async (version) => {
  const modules = installed(`node-${process.platform}-${process.arch}@${version}`);
  const member = (name, body) => ({
    [`${name}/package.json`]: { name, scripts: { test: 'node --test' } },
    [`${name}/a.test.mjs`]: `import { it } from 'node:test'; ${body}`,
  });
  const box = sandbox({
    'package.json': { workspaces: ['a', 'b'], scripts: { test: 'npm test --workspaces' } },
    ...member('a', "it('adds', () => {}); it.skip('taxes', () => {});"),
    ...member('b', "it('rounds', () => { throw new Error('off by one'); });"),
  });
  const env = { PATH: `${modules}/node-${process.platform}-${process.arch}/bin:${process.env.PATH}` };
  await expectTests(box, 'npm test', ['b/a.test.mjs: rounds', 'a/a.test.mjs: adds', 'a/a.test.mjs: taxes'], { env });
});

test.for([
  ['pytest', 'pytest -q'],
  ['pytest', 'make test'],
  ['pytest', 'python3 -m pytest --junitxml=own.xml'],
  ['uv', 'uv run --with pytest pytest'],
])('%s: `%s`', async ([program, command], { skip }) => {
  skip(!has(program));
  const box = sandbox({
    Makefile: 'test:\n\tPYTHONPATH=src pytest tests/test_a.py\n\tpytest tests/test_b.py\n',
    'tests/test_a.py': 'import pytest\ndef test_adds(): pass\n@pytest.mark.skip\ndef test_taxes(): pass\n',
    'tests/test_b.py': 'class TestCart:\n  def test_rounds(self): assert 0, "off by one"\n',
  });
  const names = ['tests.test_b.TestCart: test_rounds', 'tests.test_a: test_adds', 'tests.test_a: test_taxes'];
  await expectTests(box, command, names);
});

test.skipIf(!has('go')).each(['go vet ./... && go test ./...', 'go test -json ./...'])('`%s`', async (command) => {
  const box = sandbox({
    'go.mod': 'module shop\n\ngo 1.20\n',
    'a/a_test.go':
      'package a\nimport "testing"\nfunc TestAdds(t *testing.T) { print("x") }\nfunc TestTaxes(t *testing.T) { t.Skip() }\n',
    'b/b_test.go': 'package b\nimport "testing"\nfunc TestRounds(t *testing.T) { t.Error("off by one") }\n',
  });
  await expectTests(box, command, ['shop/b: TestRounds', 'shop/a: TestAdds', 'shop/a: TestTaxes']);
});

test.skipIf(!has('cargo'))('cargo test', async () => {
  const box = sandbox({
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '/// ```\n/// shop::add();\n/// ```\npub fn add() {}\n#[test] #[ignore = "later"] fn taxes() {}\n',
    'tests/cart.rs': '#[test] fn rounds() { panic!("off by one") }\n',
  });
  const names = ['tests/cart.rs: rounds', 'shop: src/lib.rs - add', 'src/lib.rs: taxes'];
  await expectTests(box, 'cargo test --no-fail-fast', names);
});

const JAVA = {
  'src/test/java/CartTest.java': `import org.junit.*;
public class CartTest {
  @Test public void adds() {}
  @Test public void rounds() { Assert.fail("off by one"); }
  @Ignore @Test public void taxes() {}
}`,
};
const JAVA_NAMES = ['CartTest: rounds', 'CartTest: adds', 'CartTest: taxes'];

test.skipIf(!has('mvn'))('mvn test', async () => {
  const pom = `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
</project>`;
  await expectTests(sandbox({ ...JAVA, 'pom.xml': pom }), 'mvn -q test', JAVA_NAMES);
});

test.skipIf(!has('gradle'))('gradle test', async () => {
  const build =
    "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n";
  await expectTests(sandbox({ ...JAVA, 'build.gradle': build }), 'gradle --no-daemon test', JAVA_NAMES);
});
