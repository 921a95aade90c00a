// Scripted agents keep their notes in the checkout, so tests run as on a machine where bubblewrap does not work.
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';

const STUB = fileURLToPath(new URL('no-sandbox', import.meta.url));
const folders = process.env.PATH.split(delimiter).filter((folder) => folder !== STUB);

export const WITH_BUBBLEWRAP = { PATH: folders.join(delimiter) };
export const WITHOUT_BUBBLEWRAP = { PATH: [STUB, ...folders].join(delimiter) };
