import { useLayoutEffect } from 'preact/hooks';
import { DecisionsView } from '../decisions/decisions-view.js';
import { InboxView } from '../inbox/inbox-view.js';
import { MapView } from '../map/map-view.js';
import { RunsView } from '../runs/runs-view.js';
import { Button } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import { Help } from './help.js';
import { useKeys } from './keys.js';
import { connection } from './live.js';
import { preference } from './preference.js';
import { href, navigate, useRoute } from './router.js';
import { useStore } from './store.js';
import { useApi } from './use-api.js';

/** Each view reads its own part of the link with `useRoute`. */
export const VIEWS = [
  { name: 'inbox', title: 'Inbox', Component: InboxView },
  { name: 'runs', title: 'Runs', Component: RunsView },
  { name: 'decisions', title: 'Decisions', Component: DecisionsView },
  { name: 'map', title: 'Map', Component: MapView },
] as const;

const theme = preference('theme', ['system', 'light', 'dark']);

export function TopBar({ project }: { project: string | undefined }) {
  const { view } = useRoute();
  const live = useStore(connection) === 'live';
  const inbox = useApi('/api/inbox').data;
  const waiting = inbox ? inbox.questions.length + inbox.asks.length + inbox.work.length : 0;
  const step = (by: number) => () => {
    const next = VIEWS.at((VIEWS.findIndex(({ name }) => name === view) + by) % VIEWS.length);
    if (next) navigate(href(next.name));
  };
  useKeys({ '[': step(-1), ']': step(1) });
  return (
    <header class="top-bar">
      <div class="brand">
        <img src="/icon.svg" alt="" width="24" height="24" />
        Tiebreak
        <span class="muted">{project}</span>
      </div>
      <nav class="views" aria-label="Views">
        {VIEWS.map(({ name, title }) => (
          <a key={name} href={href(name)} aria-current={name === view ? 'page' : undefined}>
            <Icon name={name} />
            {title}
            {name === 'inbox' && waiting > 0 && (
              <span class="nav-count">
                {waiting}
                <span class="sr-only"> waiting</span>
              </span>
            )}
          </a>
        ))}
      </nav>
      <div class="tools">
        <span class={`connection tone-${live ? 'good' : 'bad'}`}>{live ? 'Live' : 'Offline'}</span>
        <ThemeSwitch />
        <Help />
      </div>
    </header>
  );
}

/** Switches between the system's theme and its opposite. */
function ThemeSwitch() {
  const chosen = useStore(theme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen;
  }, [chosen]);
  const toggle = () => {
    const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
    theme.set(chosen === opposite ? 'system' : opposite);
  };
  return (
    <Button variant="quiet" small aria-label="Switch between light and dark" title="Light or dark" onClick={toggle}>
      <Icon name="theme" />
    </Button>
  );
}
