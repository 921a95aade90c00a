import { type IsProper, properIn, wholeName } from './names.js';
import { sentencesIn, spokenPassages } from './prose.js';
import { isUnsure, statementsIn } from './statements.js';

/** What an option would do, in names. `deltaOf` turns it into operations on ids. */
export type Change =
  | { readonly op: 'add' | 'remove'; readonly name: string; readonly kind?: string }
  | { readonly op: 'replace'; readonly name: string; readonly target: string; readonly kind?: string }
  | { readonly op: 'link' | 'unlink'; readonly name: string; readonly target: string; readonly predicate?: string };

const LABEL = /^(?:#+ )?(?:(?:option|approach|alternative) \(?\w{1,2}\)?|\(\w\))(?: \(\w+\))?\s*[:.—–-]?\s*/i;
const WE = /^we (?:will |now |have |decided to )*/i;
const TAKES_UP =
  /^(?:use|adopt|introduce|add|deploy|chose|choose|picked|selected|adopted|(?:go|went) with|opted for|settled on|standardi[sz]ed? on|(?:switch|migrate|move)d? to|(?:store|keep|cache|persist|put) (?:[a-z-]+ ){1,3}?in|(?:publish|send) (?:[a-z-]+ ){1,3}?(?:to|through|via)) /i;
const SWAPS = [
  [/^replaced? /i, /^ (?:with|by) /],
  [/^(?:switch|migrate|move)(?:e?d)? from /i, /^ to /],
  [/^swap(?: out)? /i, /^ (?:for|with) /],
] as const;
const GIVES_UP = /^(?:remove|drop|retire|decommission|stop using) /i;
const DRAWBACK = /^(?:cons?|risks?|downsides?|drawbacks?)\b/i;

/** What the text of one option says that it would add, replace, remove or connect. */
export function changesIn(title: string, text: string): Change[] {
  const isProper = properIn(text);
  const passages = [title, ...spokenPassages(text).map((passage) => passage.text)];
  return passages
    .flatMap(sentencesIn)
    .map((sentence) => sentence.replace(LABEL, '').replace(/\bwould (?=\w)/g, 'will '))
    .filter((sentence) => !isUnsure(sentence) && !DRAWBACK.test(sentence))
    .flatMap((sentence): Change[] => [
      ...orderedIn(sentence.replace(WE, '')),
      ...statementsIn(sentence, isProper).map(
        ({ subject, predicate, object }) => ({ op: 'link', name: subject, predicate, target: object }) as const,
      ),
    ]);
}

/** The thing that "We chose X" or "Use X for…" takes up, and the one that it turns down in the same breath. */
export function takenUpIn(sentence: string): { name: string; over?: string } | undefined {
  const order = sentence.replace(WE, '');
  const verb = TAKES_UP.exec(order)?.[0];
  const found = verb ? wholeName(order.slice(verb.length)) : undefined;
  if (!found) return undefined;
  const against = /^(?: (?:for|as) (?:[a-z-]+ ){0,3}?[a-z-]+)?,? (?:over|instead of|rather than) /.exec(
    found.rest,
  )?.[0];
  return { name: found.name, over: against && wholeName(found.rest.slice(against.length))?.name };
}

/** The one thing that an option's title stands for: "PostgreSQL", or "Use Redis for sessions". */
export function nameInTitle(title: string, isProper: IsProper): string | undefined {
  const [sentence = ''] = sentencesIn(title);
  const bare = wholeName(sentence, isProper);
  const isBare = bare && /^(?:\.?$|[:,]| [—–-] )/.test(bare.rest) && bare.name.split(' ').every(isProper);
  return takenUpIn(sentence)?.name ?? (isBare ? bare.name : undefined);
}

function orderedIn(sentence: string): Change[] {
  for (const [verb, joint] of SWAPS) {
    const old = verb.test(sentence) ? wholeName(sentence.replace(verb, '')) : undefined;
    const next = old && joint.test(old.rest) ? wholeName(old.rest.replace(joint, '')) : undefined;
    if (old && next) return [{ op: 'replace', name: old.name, target: next.name }];
  }
  const gone = GIVES_UP.test(sentence) ? wholeName(sentence.replace(GIVES_UP, '')) : undefined;
  if (gone) {
    if (!/^ (?:from|in|for) /.test(gone.rest)) return [{ op: 'remove', name: gone.name }];
    const user = wholeName(gone.rest.replace(/^ \w+ /, ''));
    return user ? [{ op: 'unlink', name: user.name, target: gone.name }] : [];
  }
  const taken = takenUpIn(sentence);
  return taken ? [{ op: 'add', name: taken.name }] : [];
}
