// Bundles the web app's page into index.html, app.js, app.css and icon.svg.
import { build as esbuild } from 'esbuild';

/** Returns esbuild's metafile, which lists the packages that went in. */
export async function buildPage(root, outdir, plugins) {
  const { metafile } = await esbuild({
    absWorkingDir: root,
    entryPoints: {
      app: 'src/web/page/main.tsx',
      index: 'src/web/page/shell/index.html',
      icon: 'src/web/page/shell/icon.svg',
    },
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    minify: true,
    format: 'esm',
    // The first versions with light-dark(), which the colours use.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    plugins,
    metafile: true,
  });
  return metafile;
}
