import { useEffect } from 'preact/hooks';
import { href, useRoute } from '../shell/router.js';
import { Tabs } from '../ui/controls.js';
import { PageHeader } from '../ui/page-header.js';
import { Backlog } from './board.js';
import { IssuePage } from './issue-page.js';
import { RunHistory } from './run-history.js';
import './runs.css';

export function RunsView() {
  const { id, query } = useRoute();
  useEffect(() => void scrollTo(0, 0), [id]);
  const text = query.get('q') ?? '';
  const tab = query.get('tab') === 'history' ? 'History and cost' : 'Board';
  const links = { Board: href('runs'), 'History and cost': href('runs', undefined, { tab: 'history' }) };
  return (
    <>
      <PageHeader title="Runs" summary="Where each issue stands, how it got there, and what that cost.">
        <Tabs label="Parts of Runs" current={tab} links={links} />
      </PageHeader>
      {id && <IssuePage key={id} id={id} text={text} />}
      {!id && (tab === 'Board' ? <Backlog text={text} /> : <RunHistory chosen={query.get('run')} />)}
    </>
  );
}
