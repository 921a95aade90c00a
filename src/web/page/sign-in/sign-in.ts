// The page for a browser without this launch's token.
import '../styles/tokens.css';
import '../styles/base.css';
import '../styles/components.css';
import { awaitToken } from '../shell/token.js';

document.querySelector('form')?.addEventListener('submit', (event) => {
  event.preventDefault();
  const token = /token=(\w+)/.exec(document.querySelector('input')?.value ?? '')?.[1];
  location.assign(`/?token=${token}${location.hash}`);
});

awaitToken();
