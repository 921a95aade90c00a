// Which outside package an import means. The standard libraries are no packages.
import { isBuiltin } from 'node:module';
import { type Dependency, type Ecosystem, normalizeName } from '../../formats/code/manifests.js';
import { detectLanguage } from '../../formats/code/syntax.js';
import { once } from '../../formats/code/tree.js';
import { withoutExtension } from '../../formats/file-kinds.js';
import type { CodeDependency } from './model.js';

export type Package = Pick<CodeDependency, 'id' | 'name' | 'ecosystem'>;
export type Declaration = Dependency & { readonly path: string };

const PYTHON_LIBRARY = new Set(
  `abc aifc annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect builtins
  bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall compression
  concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal
  difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
  fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http
  imaplib imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox
  marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers opcode operator
  optparse os pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile
  pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter runpy
  sched secrets select selectors shelve shlex shutil signal site smtpd smtplib socket socketserver sqlite3 sre_compile
  sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny
  tarfile telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback
  tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`.split(/\s+/),
);

/** Modules whose distribution has a name that no prefix or suffix explains. */
const PYTHON_DISTRIBUTIONS = new Map([
  ['PIL', 'pillow'],
  ['bs4', 'beautifulsoup4'],
  ['cv2', 'opencv-python'],
  ['sklearn', 'scikit-learn'],
  ['skimage', 'scikit-image'],
  ['attr', 'attrs'],
  ['rest_framework', 'djangorestframework'],
  ['MySQLdb', 'mysqlclient'],
  ['pkg_resources', 'setuptools'],
]);

const JAVA_LIBRARY =
  /^(java|jdk|sun|com\.sun|org\.w3c\.dom|org\.xml\.sax|javax\.(crypto|management|naming|net|security|sql|swing|xml))\./;

export function toPackage(name: string, ecosystem: Package['ecosystem']): Package {
  return { id: `${ecosystem}:${ecosystem === 'vendored' ? name : normalizeName(name, ecosystem)}`, name, ecosystem };
}

/** The name of the copied package that holds a file. */
export function findVendored(path: string): string | undefined {
  const name = /(?:^|\/)(?:_?vendor(?:ed)?|third[_-]party)\/([^/]+)/.exec(path)?.[1];
  // In Java, `vendor` is a package's name like any other.
  return name === undefined || path.endsWith('.java') ? undefined : withoutExtension(name);
}

/** `files` are the project's own that the import resolves to. */
export function createPackageFinder(
  declarations: readonly Declaration[],
  paths: readonly string[],
): (importer: string, module: string, files: readonly string[]) => Package | undefined {
  const outside = declarations.filter(({ isLocal }) => !isLocal);
  const listNames = (wanted: Ecosystem): string[] => [
    ...new Set(outside.filter(({ ecosystem }) => ecosystem === wanted).map(({ name }) => name)),
  ];
  const [python, go, cargo, maven] = [listNames('python'), listNames('go'), listNames('cargo'), listNames('maven')];
  const npm = new Set(listNames('npm'));
  // A script may put any folder on Python's search path.
  const ownModules = once(
    () => new Set(paths.filter((path) => path.endsWith('.py')).flatMap((path) => withoutExtension(path).split('/'))),
  );
  const finders: Record<Ecosystem, (module: string) => string | undefined> = {
    npm(module) {
      const name = /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(module)?.[0];
      return name !== undefined && (npm.has(name) || !isBuiltin(module)) ? name : undefined;
    },
    python(module) {
      const [top = ''] = module.split('.');
      if (PYTHON_LIBRARY.has(top) || !/^[a-z]/i.test(top)) return undefined;
      return findDistribution(module, python) ?? (ownModules().has(top) ? undefined : top);
    },
    go(module) {
      const declared = go.filter((name) => `${module}/`.startsWith(`${name}/`)).sort((a, b) => b.length - a.length);
      return declared[0] ?? /^[\w-]+\.[\w.-]+(?:\/[^/]+){0,2}/.exec(module)?.[0];
    },
    // Any other first part is a module in scope: Cargo builds no import of a crate that is not declared.
    cargo: (module) => cargo.find((name) => name.replaceAll('-', '_') === module.split('::')[0]),
    maven: (module) => (JAVA_LIBRARY.test(module) ? undefined : findArtifact(module, maven)),
  };
  const known = new Map<string, Package | undefined>();
  return (importer, module, [file]) => {
    if (file !== undefined) {
      const copied = findVendored(file);
      return copied === undefined || copied === '__init__' ? undefined : toPackage(copied, 'vendored');
    }
    const ecosystem = findEcosystem(importer);
    const key = `${ecosystem} ${module}`;
    if (!known.has(key)) {
      const name = finders[ecosystem](module);
      known.set(key, name === undefined ? undefined : toPackage(name, ecosystem));
    }
    return known.get(key);
  };
}

function findEcosystem(path: string): Ecosystem {
  const language = detectLanguage(path);
  if (language === 'python' || language === 'go') return language;
  if (language === 'rust') return 'cargo';
  return language === 'java' ? 'maven' : 'npm';
}

/** `yaml` comes from PyYAML, and `google.cloud.storage` from google-cloud-storage. */
function findDistribution(module: string, declared: readonly string[]): string | undefined {
  const parts = module.split('.');
  const names = [3, 2, 1].map((length) => normalizeName(parts.slice(0, length).join('-'), 'python'));
  const top = names.at(-1);
  names.push(PYTHON_DISTRIBUTIONS.get(parts[0] ?? '') ?? '');
  names.push(`py${top}`, `python-${top}`, `${top}-python`, `${top}python`, `${top}-py`, `${top}-binary`);
  return names.map((name) => declared.find((one) => normalizeName(one, 'python') === name)).find(Boolean);
}

/**
 * Only a jar knows its packages. The declared artifact that shares the import's start and its own words is taken;
 * failing that, as for one that comes with another, the import's first parts stand for it.
 */
function findArtifact(module: string, declared: readonly string[]): string {
  const parts = module.replace(/\.[A-Z].*/, '').split('.');
  const [best, second] = declared
    .map((name) => {
      const [group = [], artifact = []] = name.split(':').map((half) => half.split(/[.-]/));
      const words = artifact.filter((word) => !group.includes(word) && !/^(api|core|java)$/.test(word));
      const isInGroup = group.every((part, index) => parts[index] === part);
      const isNear = isInGroup || (group.length > 1 && group[0] === parts[0] && group[1] === parts[1]);
      const shared = words.filter((word) => parts.includes(word)).length;
      const isNamed = artifact.every((word) => parts.includes(word));
      const fits = isNamed
        ? isNear || artifact[0] === parts[0]
        : isInGroup && (shared === words.length || words.length === 1);
      return { name, score: fits ? 1 + shared * 2 + Number(isInGroup) : 0 };
    })
    .sort((a, b) => b.score - a.score);
  if (best && best.score > (second?.score ?? 0)) return best.name;
  return parts.slice(0, /^(com|org|io|net|dev)$/.test(parts[0] ?? '') ? 3 : 2).join('.') || module;
}
