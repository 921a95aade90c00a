// A command check must see one change alike wherever it is judged. In CI the change is already committed, and under
// `git commit -a` it is in an index of git's own, so `git diff HEAD` or `git diff --cached` would find nothing.
// GIT_DIR and GIT_INDEX_FILE cannot mend that: a test suite that makes repositories of its own would inherit them.
import { delimiter, join, resolve } from 'node:path';
import { fs } from '../../platform/fs.js';
import { withScratchFolder } from '../../platform/scratch-folder.js';

interface Change {
  /** The top folder of its repository. */
  readonly top: string;
  /** Where it starts, if it is committed. */
  readonly start?: string;
  /** The index that holds it, where that is not the repository's usual one. */
  readonly index?: string;
}

/** Lends `run` the variables under which git shows the change as staged, in its own repository only. */
export async function showAsStaged<T>(change: Change, run: (env: NodeJS.ProcessEnv) => Promise<T>): Promise<T> {
  const { top, start, index } = change;
  if (start === undefined && index === undefined) return run({});
  return withScratchFolder((folder) => {
    fs.writeFileSync(join(folder, 'git'), GIT_WRAPPER, { mode: 0o755 });
    // The shell would pass over a wrapper that it may not run, and the check would be blind.
    fs.accessSync(join(folder, 'git'), fs.constants.X_OK);
    return run({
      PATH: `${folder}${delimiter}${process.env.PATH}`,
      TIEBREAK_GIT_PATH: process.env.PATH,
      TIEBREAK_GIT_TOP: fs.realpathSync(top),
      TIEBREAK_GIT_START: start,
      TIEBREAK_GIT_INDEX: index && resolve(top, index),
    });
  });
}

/** A diff that names no commit but HEAD is made from the start of the change. One between commits is left alone. */
const GIT_WRAPPER = `#!/bin/sh
PATH=$TIEBREAK_GIT_PATH
folder=. previous= command=
for word; do
  case $previous in
    -C) case $word in /*) folder=$word ;; *) folder=$folder/$word ;; esac ;;
    -c) ;;
    *) case $word in -*) ;; *) command=$word; break ;; esac ;;
  esac
  previous=$word
done
[ "$(git -C "$folder" rev-parse --show-toplevel 2>/dev/null)" = "$TIEBREAK_GIT_TOP" ] || exec git "$@"
[ -z "$TIEBREAK_GIT_INDEX" ] || export GIT_INDEX_FILE="\${GIT_INDEX_FILE:-$TIEBREAK_GIT_INDEX}"
case $TIEBREAK_GIT_START:$command in ?*:diff | ?*:diff-index) ;; *) exec git "$@" ;; esac

commits= staged=
for word; do
  case $word in
    --) break ;;
    --cached | --staged) staged=yes ;;
    -* | "$command") ;;
    *) commits=$commits$(git -C "$folder" rev-parse --revs-only --symbolic "$word" 2>/dev/null) ;;
  esac
done
case $commits in
  HEAD) target=HEAD ;;
  '') [ -n "$staged" ] || exec git "$@"; target=$command ;;
  *) exec git "$@" ;;
esac
for word; do
  shift
  case $target:$word in
    HEAD:HEAD) set -- "$@" "$TIEBREAK_GIT_START"; target=done ;;
    "$command:$command") set -- "$@" "$word" "$TIEBREAK_GIT_START"; target=done ;;
    *) set -- "$@" "$word" ;;
  esac
done
exec git "$@"
`;
