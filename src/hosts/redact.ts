import { truncated } from '../base/wording.js';
import { oneLine } from '../formats/text.js';
import type { Project } from '../project/project.js';
import { isSecretName, passwordInUrl } from '../project/sandbox/environment.js';

export interface Redactor {
  /** For text that goes to a model or comes from one. */
  content(text: string): string;
  /** For a server's own words in a message: one short line, without anything that looks like a key. */
  quote(text: string): string;
}

const HIDDEN = '[redacted]';
const QUOTE_LENGTH = 400;

// Local servers take any word as a key. Hiding `x` or `ollama` wherever it stands would garble the issue.
const SHORTEST_SECRET = 8;

// A path, a number, or a plain word such as `postgres`.
const NO_SECRET = /^(\/.*\.\w+|\d+|[a-z]{1,15})$/;

/** Hides what the environment and `.env` hold in variables named like secrets, and the passwords in their URLs. */
export function projectRedactor({ env, config }: Pick<Project, 'env' | 'config'>): Redactor {
  const secrets = Object.entries(env).flatMap(([name, value = '']) => {
    const isNamed = isSecretName({ config }, name);
    // Line by line, since output may hold only part of a key in PEM form.
    return isNamed ? value.trim().split(/\r?\n/) : (passwordInUrl(value) ?? []);
  });
  return redactorFor(...secrets.filter((secret) => secret.length >= SHORTEST_SECRET && !NO_SECRET.test(secret)));
}

export function redactorFor(...keys: readonly (string | undefined)[]): Redactor {
  const spellings = keys
    .flatMap((key = '') =>
      key.length < SHORTEST_SECRET ? [] : [key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1)],
    )
    // One secret may hold another.
    .sort((one, other) => other.length - one.length);
  const content = (text: string): string =>
    spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
  return {
    content,
    quote(text) {
      // A server that rejects a key may show its two ends with stars between them.
      const line = oneLine(content(process.getBuiltinModule('node:util').stripVTControlCharacters(text))).replace(
        /[\w*-]+/g,
        (word) => (keys.includes(word) || word.startsWith('sk-') || /\w\*{4}/.test(word) ? HIDDEN : word),
      );
      return truncated(line, QUOTE_LENGTH + 1);
    },
  };
}
