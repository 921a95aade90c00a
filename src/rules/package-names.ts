// The packages that a text names. A wrong guess would block sound work, so a word counts only with good evidence.
import { affirmedBy, listCodeBlocks } from '../issues/index.js';

/** Servers, with the packages that exist only to talk to them. */
const CLIENTS: readonly (readonly [products: readonly string[], clients: readonly string[]])[] = [
  [['redis'], ['redis', 'ioredis', '@redis', 'aioredis', 'go-redis', 'redigo', 'jedis', 'io.lettuce']],
  [
    ['postgres', 'postgresql'],
    ['pg', 'postgres', 'psycopg', 'psycopg2', 'psycopg2-binary', 'asyncpg', 'pgx', 'tokio-postgres', 'org.postgresql'],
  ],
  [['mysql'], ['mysql', 'mysql2', 'pymysql', 'mysqlclient', 'com.mysql']],
  [['sqlite'], ['sqlite', 'sqlite3', 'better-sqlite3', 'aiosqlite', 'go-sqlite3', 'rusqlite', 'sqlite-jdbc']],
  [
    ['mongodb', 'mongo'],
    ['mongodb', 'mongoose', 'pymongo', 'go.mongodb.org/mongo-driver', 'org.mongodb'],
  ],
  [['kafka'], ['kafka', 'kafkajs', 'kafka-python', 'confluent-kafka', 'sarama', 'rdkafka', 'org.apache.kafka']],
  [['rabbitmq'], ['amqplib', 'pika', 'amqp091-go', 'lapin', 'com.rabbitmq']],
  [['memcached'], ['memcached', 'memjs', 'pymemcache', 'gomemcache']],
];

/** Popular packages whose names are no English words, and so mean the package wherever they stand. */
const WELL_KNOWN = new Set([
  ...CLIENTS.flatMap(([, clients]) => clients),
  ...'axios bullmq dayjs date-fns dotenv esbuild eslint fastify graphql jquery knex koa lodash luxon mobx'.split(' '),
  ...'node-fetch pino prisma ramda redux rxjs sequelize typeorm vitest vue webpack winston yargs zod zustand'.split(
    ' ',
  ),
  ...'aiohttp boto3 django fastapi httpx jinja2 loguru numpy pandas polars pydantic pytest scipy sqlalchemy'.split(' '),
  ...'gorm logrus zerolog gson lombok mockito anyhow chrono reqwest serde serde_json sqlx thiserror tokio'.split(' '),
]);

/** Keywords and built-in functions, and the parts of standard libraries that nearly any file may import. */
const NEVER = new Set([
  ...'any async await eval exec false fetch nil none null panic print true undefined unsafe unwrap var'.split(' '),
  ...'assert context crypto errors fmt fs http io json log logging math net os path re std sys time url util'.split(
    ' ',
  ),
  ...'bash cargo curl docker git go main node npm npx pip python sh src test tests yarn'.split(' '),
]);

const NAME =
  /^(?:@[\w.-]+\/)?[a-z][\w-]*(?:\.io|\.js)?$|^(?:[a-z\d-]+\.)+[a-z]{2,}(?:\/[\w.-]+){1,4}$|^node:[a-z/]+$|^[a-z]+(?:\.[\w-]+)+:[\w.-]+$/i;
const LEADS_TO_PACKAGE =
  /(?:^|:|\b(?:uses?|using|via|with|through|on|adds?|adding|adopts?|installs?|imports?|pulls? in|switch to))[\s*(]*(?:the\s+)?$/i;
const CALLS_IT_PACKAGE = /^\s+(?:(?:npm|python|go|rust|java)\s+)?(?:package|library|crate|dependency|sdk)\b/i;
const CALLS_IT_OTHERWISE =
  /^\s+(?:flag|field|column|option|key|table|mode|function|method|class|variable|param\w*|argument|attribute|property|header|command|subcommand|setting|type|file|folder|directory|value|state|status|event|hook|helper|label|prefix|branch|section|block|endpoint|route|step)s?\b/i;
const IN_CODE =
  /\b(?:(?:npm|pnpm|yarn|pip3?|poetry|uv|cargo) (?:install|add|i)|go get)(?: -[\w-]+)* (@?[\w./-]+)|\b(?:from |require\(|import\(?\s?)['"](@?\w[\w./:-]*)['"]|^\s*(?:from (\w+)[\w.]* import\b|import (\w+)\s*$)/gm;

/** The packages that an option takes up: not those that it denies, replaces or says of another option. */
export function findPackages(option: {
  readonly label: string;
  readonly title: string;
  readonly text: string;
}): string[] {
  const clauses = [...affirmedBy({ label: option.label, text: option.title }), ...affirmedBy(option)];
  const inCode = [...listCodeBlocks(option.text), ...clauses].flatMap((text) =>
    [...text.matchAll(IN_CODE)].flatMap((match) => match.slice(1).find(Boolean) ?? []),
  );
  const inProse = clauses.flatMap((clause) =>
    [...clause.matchAll(/`([^`]+)`|[\w@](?:[\w./-]*\w)?/g)].flatMap(({ 0: whole, 1: span, index }) => {
      const [name, before, after] = [span ?? whole, clause.slice(0, index), clause.slice(index + whole.length)];
      if (isSurelyPackage(name)) return name.toLowerCase();
      if (span === undefined)
        return CALLS_IT_PACKAGE.test(after) && /[-\d]/.test(name) && !/^(third|3rd)-|-in$/i.test(name) ? name : [];
      if (CALLS_IT_PACKAGE.test(after)) return name;
      // Identifiers and file names stand in backticks too.
      return LEADS_TO_PACKAGE.test(before) && !CALLS_IT_OTHERWISE.test(after) && !/[A-Z_]|\.js$/.test(name) ? name : [];
    }),
  );
  return [...new Set([...inProse, ...inCode])].filter((name) => isProduct(name) || isPackageName(name));
}

export function isPackageName(name: string): boolean {
  return NAME.test(name) && !NEVER.has(name.toLowerCase().replace(/^node:/, ''));
}

/** True for a name that needs no backticks and no context. */
export function isSurelyPackage(name: string): boolean {
  const isQualified = /^@[\w.-]+\/|^(?:github|gitlab)\.com\//.test(name);
  return isQualified || WELL_KNOWN.has(name.toLowerCase()) || isProduct(name);
}

function isProduct(name: string): boolean {
  return CLIENTS.some(([products]) => products.includes(name.toLowerCase()));
}

/** The names that `isKept` does not keep. A server stands for its clients, unless that server or a client is kept. */
export function expandProducts(names: readonly string[], isKept: (name: string) => boolean = () => false): string[] {
  const expanded = names.flatMap((name) => {
    const family = CLIENTS.find(([products]) => products.includes(name.toLowerCase()));
    if (!family) return name;
    return family.flat().some(isKept) ? [] : family[1];
  });
  return [...new Set(expanded)].filter((name) => !isKept(name));
}
