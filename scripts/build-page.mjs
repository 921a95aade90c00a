// Bundles the web app's page and its sign-in page. What few views need goes into chunks that load on demand.
import { build as esbuild } from 'esbuild';

/** Returns esbuild's metafile, which lists the packages that went in. */
export async function buildPage(root, outdir, plugins) {
  const build = (entryPoints, splitting) =>
    esbuild({
      absWorkingDir: root,
      entryPoints,
      splitting,
      loader: { '.html': 'copy', '.svg': 'copy' },
      entryNames: '[name]',
      outdir,
      bundle: true,
      minify: true,
      format: 'esm',
      // The first versions with light-dark(), which the colours use.
      target: ['chrome123', 'firefox120', 'safari17.5'],
      plugins,
      metafile: true,
    });
  const page = 'src/web/page';
  const [{ metafile }] = await Promise.all([
    build({ app: `${page}/main.tsx`, index: `${page}/shell/index.html`, icon: `${page}/shell/icon.svg` }, true),
    // It is served without a token, so it shares no chunk with the app.
    build([`${page}/sign-in/sign-in.ts`, `${page}/sign-in/sign-in.html`], false),
  ]);
  return metafile;
}
