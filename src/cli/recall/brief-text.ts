import { truncated } from '../../base/wording.js';
import { oneLine } from '../../formats/text.js';
import type { Brief } from '../../recall/index.js';
import { shortId } from '../short-id.js';

const WIDTH = 110;

export function briefLine({ id, title, statement }: Brief): string {
  return `${shortId(id)}  ${truncated(oneLine(title || statement), WIDTH)}`;
}
