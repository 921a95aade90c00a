import type { ComponentChildren } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { ReviewView } from '../review/review.js';
import { Button } from '../ui/button.js';
import { EmptyState, ErrorState, Notice } from '../ui/states.js';
import { Toasts } from '../ui/toast.js';
import { connection } from './live.js';
import { href, useRoute } from './router.js';
import { useStore } from './store.js';
import { TopBar, VIEWS } from './top-bar.js';
import { useApi } from './use-api.js';

// It is reached from an issue, so it has no place in the navigation.
const REVIEW = { name: 'review', title: 'Review', Component: ReviewView } as const;

export function App() {
  const route = useRoute();
  const view = [...VIEWS, REVIEW].find(({ name }) => name === route.view);
  const project = useApi('/api/project').data;
  const live = useStore(connection) === 'live';
  useEffect(() => {
    document.title = [view?.title, project?.name, 'Tiebreak'].filter(Boolean).join(' · ');
  }, [view, project]);
  useEffect(() => void scrollTo(0, 0), [view]);
  return (
    <>
      <div class="skip">
        <Button onClick={() => document.querySelector('main')?.focus()}>Skip to the content</Button>
      </div>
      <TopBar project={project?.name} />
      <Toasts />
      <main tabIndex={-1}>
        {!live && (
          <Notice>
            This page has lost the server, and no longer updates. Run <code>tiebreak ui</code> again, and open the link
            that it prints.
          </Notice>
        )}
        <Contained key={view?.name}>{view ? <view.Component /> : <NoSuchView />}</Contained>
      </main>
    </>
  );
}

/** A view that throws leaves the navigation working. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary((thrown) => reportError(thrown));
  return error ? <ErrorState error={error} retry={retry} /> : children;
}

function NoSuchView() {
  return (
    <EmptyState title="There is no such page">
      <a href={href('inbox')}>Go to the inbox</a>
    </EmptyState>
  );
}
