// The CLI is built twice. The quick bundle has only what scripts, git and CI call often, since a program starts a
// millisecond later for every 40 KB in it. It asks the launcher for the whole bundle when it needs anything else.

/** Files that choose what to load. They have chosen before a command has any effect, so a restart is safe. */
const CHOOSERS = /[\\/](table|dispatch|subcommands|cli[\\/]main)\.ts$/;
const KEPT =
  /^\.\/(list|show|search|add|edit|move|archive|check|git\/(branches|commit|log|diff)|present-git|merge-driver)$/;

export const quickOnly = {
  name: 'quick-only',
  setup(builder) {
    builder.onResolve({ filter: /^\./ }, ({ path, kind, importer }) =>
      kind === 'dynamic-import' && CHOOSERS.test(importer) && !KEPT.test(path)
        ? { path: 'rest', namespace: 'rest' }
        : undefined,
    );
    // The import never settles, so the quick bundle goes no further.
    builder.onLoad({ filter: /./, namespace: 'rest' }, () => ({
      contents: 'export function then() { startWhole(); }',
    }));
  },
};
