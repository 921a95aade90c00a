import { DetailHead } from '../inbox/parts.js';
import { DraftScope } from '../shell/drafts.js';
import { href, navigate, useRoute } from '../shell/router.js';
import { useApi } from '../shell/use-api.js';
import { Diagnostics } from '../ui/diagnostics.js';
import { Icon } from '../ui/icon.js';
import { FoldedMarkdown } from '../ui/markdown.js';
import { PageHeader } from '../ui/page-header.js';
import { Part } from '../ui/part.js';
import { Loaded } from '../ui/states.js';
import { Diff } from './diff.js';
import { Criteria, Decisions, FailingTests, Proof } from './evidence.js';
import { Standing, Verdicts } from './verdicts.js';
import { WorkBadge } from './work-states.js';
import './review.css';

/** `#/review/ID`: any issue's work, whether or not it is in the inbox. */
export function ReviewView() {
  const { id = '' } = useRoute();
  return (
    <div class="review-page">
      <PageHeader title="Review">
        <a class="back-link" href={href('runs', id)}>
          <Icon name="back" /> The issue and its timeline
        </a>
      </PageHeader>
      <DraftScope.Provider key={id} value={`${id}:work`}>
        <Review id={id} onDone={() => navigate(href('runs', id))} />
      </DraftScope.Provider>
    </div>
  );
}

export function Review({ id, onDone }: { id: string; onDone: () => void }) {
  return (
    <article class="card stack review">
      <Loaded resource={useApi('/api/work', { id })}>
        {(shown) => {
          const { work, branch, commit } = shown;
          const facts = (
            <>
              <WorkBadge state={shown.state} />
              <a href={href('runs', shown.id)}>{shown.id}</a>
              {branch && <code>{branch}</code>}
              {commit && <code>{commit.slice(0, 7)}</code>}
            </>
          );
          return (
            <>
              <DetailHead title={shown.title} facts={facts} />
              <Diagnostics list={shown.diagnostics} />
              <Standing shown={shown} />
              <Verdicts shown={shown} onDone={onDone} />
              <FailingTests tests={work?.evidence.failing ?? []} />
              <div class="review-grounds">
                <div class="stack">
                  <Proof work={work} />
                  {work?.agent_message && (
                    <Part title="The agent's last message">
                      <div class="inbox-quote muted">
                        <FoldedMarkdown text={work.agent_message} />
                      </div>
                    </Part>
                  )}
                </div>
                <div class="stack">
                  {work && <Criteria work={work} />}
                  <Decisions issue={shown.id} judged={work?.decisions ?? []} />
                </div>
              </div>
              <Diff patch={shown.diff} />
            </>
          );
        }}
      </Loaded>
    </article>
  );
}
