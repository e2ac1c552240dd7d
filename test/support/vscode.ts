import { execFileSync, spawn } from 'node:child_process';
import { basename, join } from 'node:path';
import type { Frame, Locator, Page } from 'playwright-core';
import { root, toolsFolder } from '../../scripts/tools.mjs';
import { ADDRESS, launchBrowser, printed } from './browser';
import type { ScriptedModel } from './model';
import { cleanEnv, scratchFolder, writeFiles } from './scratch';

export const THEMES = { light: 'Light Modern', dark: 'Dark Modern', contrast: 'Dark High Contrast' };

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'git.openRepositoryInParentFolders': 'never',
};

/** One window of VS Code. */
class Window {
  constructor(readonly page: Page) {}

  private async webview(selector: string) {
    const outer = await this.page.locator(selector).elementHandle({ timeout: 60_000 });
    const inner = await (await outer.contentFrame()).locator('#active-frame').elementHandle();
    const frame = await inner.contentFrame();
    await frame.locator('.toolbar, .welcome h1').waitFor();
    return frame;
  }

  async sidebar() {
    const selector = 'iframe.webview[src*="purpose=webviewView"]';
    if (!(await this.page.locator(selector).isVisible()))
      await this.page.locator('.activitybar a.action-label[aria-label^="Agent Board"]').click();
    return this.webview(selector);
  }

  async tab() {
    await this.run('Agent Board: Open Board in Editor');
    return this.webview('iframe.webview:not([src*="purpose=webviewView"])');
  }

  async run(command: string) {
    await this.page.locator('.command-center-center').click();
    await this.pick(`>${command}`, command);
  }

  /** By name or path, with the cursor at `place`: a line, or `line:column`. */
  async openFile(path: string, place = '1') {
    await this.page.locator('.command-center-center').click();
    await this.pick(`${path}:${place}`, basename(path));
    await this.page
      .locator('.tab.active', { hasText: basename(path) })
      .first()
      .waitFor();
    await this.page.locator('.editor-instance .monaco-editor.focused').first().waitFor();
  }

  async setTheme(theme: string, frame: Frame) {
    await this.run('Preferences: Color Theme');
    await this.pick(theme);
    await frame.locator(`body[data-vscode-theme-name="${theme}"]`).waitFor();
  }

  /** VS Code may ask once before an extension uses a model. Waits for what shows when it has. */
  async allowModelAccess(outcome: Locator) {
    const allow = this.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Allow' });
    allow.click().catch(() => {});
    await outcome.waitFor();
  }

  /** With SHOTS set to a folder, keeps a screenshot there to look at. */
  async shot(name: string) {
    if (!process.env.SHOTS) return;
    await this.page.waitForTimeout(700);
    await this.page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) });
  }

  async pick(typed: string, label = typed) {
    await this.page.locator('.quick-input-box input').fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }
}

function packageExtension(cwd: string, vsix: string) {
  const flags =
    '--no-dependencies --allow-missing-repository --no-rewrite-relative-links --allow-star-activation --skip-license';
  const vsce = join(root, 'node_modules/@vscode/vsce/vsce');
  execFileSync(process.execPath, [vsce, 'package', ...flags.split(' '), '--out', vsix], {
    cwd,
    env: cleanEnv,
    stdio: 'pipe',
  });
  return ['--install-extension', vsix];
}

/**
 * Packages the extension, installs it in a new profile of code-server, and starts that.
 * A `model` answers as the `lm-studio` backend, and with `asCopilot` as `copilot-lm` and in the Chat view too.
 */
export async function startVsCode({
  model,
  asCopilot = false,
  trusts = true,
}: {
  model?: ScriptedModel;
  asCopilot?: boolean;
  trusts?: boolean;
} = {}) {
  const profile = scratchFolder('vscode');
  const installs = [
    ...packageExtension(root, join(profile, 'agent-board.vsix')),
    ...(asCopilot ? packageExtension(join(root, 'test/support/provider'), join(profile, 'provider.vsix')) : []),
  ];
  const forModel = {
    ...(model && { 'agentBoard.lmStudio.baseUrl': model.env.AGENT_BOARD_BASE_URL }),
    ...(asCopilot && {
      'scripted.url': model.origin,
      'chat.disableAIFeatures': false,
      'chat.agentsControl.enabled': 'hidden',
      'chat.unifiedAgentsBar.enabled': false,
    }),
  };

  const home = join(toolsFolder, 'code-server');
  const node = join(home, 'bin/node');
  const common = [
    join(home, 'share/code-server/out/node/entry.js'),
    '--user-data-dir',
    join(profile, 'data'),
    '--extensions-dir',
    join(profile, 'extensions'),
  ];
  const env = { ...cleanEnv, EXTENSIONS_GALLERY: '{}' };
  const configure = (settings = {}) =>
    writeFiles(
      profile,
      Object.fromEntries(
        ['User', 'Machine'].map((scope) => [
          `data/${scope}/settings.json`,
          JSON.stringify({ ...SETTINGS, ...forModel, ...settings }),
        ]),
      ),
    );
  configure();
  execFileSync(node, [...common, ...installs], { env, stdio: 'pipe' });
  const flags =
    '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-getting-started-override --disable-proxy';
  const server = spawn(node, [...common, ...flags.split(' '), ...(trusts ? ['--disable-workspace-trust'] : [])], {
    env,
    detached: true,
  });
  const [url, browser] = await Promise.all([printed(server, ADDRESS), launchBrowser()]);
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });

  return {
    configure,
    async open(folder: string) {
      for (const page of context.pages()) await page.close();
      const page = await context.newPage();
      await page.goto(
        `${url}?${folder.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(folder)}`,
      );
      await page.locator('.activitybar a.action-label[aria-label^="Agent Board"]').waitFor({ timeout: 90_000 });
      return new Window(page);
    },
    async stop() {
      await browser.close();
      process.kill(-server.pid, 'SIGKILL');
    },
  };
}
