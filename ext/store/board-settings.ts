import { BoardError } from '../model/errors';
import {
  defaultSettings,
  readSettings,
  SETTINGS_FILE,
  type Settings,
  withOtherToolConfig,
  withSettingsError,
} from '../model/settings';
import { loadCache, saveCache } from './cache';
import { type FileText, readBoardFile } from './files';
import type { BoardLocation } from './location';
import type { Transaction } from './transaction';

interface Loaded {
  /** The text that the settings were read from. */
  source: string;
  settings: Settings;
}

/** `board.yaml`, laid over another tool's `config.yml`. */
export function settingsFrom(own: FileText | undefined, other: FileText | undefined): Settings {
  const fallback = other ? withOtherToolConfig(defaultSettings(), other.text) : defaultSettings();
  return !own
    ? fallback
    : own.error
      ? withSettingsError(fallback, own.text, own.error)
      : readSettings(own.text, fallback);
}

/** Reads and writes `board.yaml`. */
export class BoardSettings {
  private loaded: Loaded | undefined;

  constructor(private readonly location: BoardLocation) {}

  /** The same object for as long as the files say the same. */
  read(): Settings {
    const own = readBoardFile(this.location, SETTINGS_FILE);
    // `--dir backlog/tasks` has the other tool's settings one folder up.
    const others = [
      'config.yml',
      'config.yaml',
      ...(/[\\/]tasks$/.test(this.location.folder) ? ['../config.yml'] : []),
    ];
    const other = others.map((path) => readBoardFile(this.location, path)).find((file) => file && !file.error);
    const source = JSON.stringify([own?.text, own?.error?.message, other?.text]);
    // The cache spares a command that only reads from loading the YAML parser.
    this.loaded ??= loadCache<Loaded>(this.location, 'settings')?.data;
    if (this.loaded?.source === source) return this.loaded.settings;

    const settings = settingsFrom(own, other);
    this.loaded = { source, settings };
    if (own ?? other) saveCache(this.location, 'settings', this.loaded);
    return settings;
  }

  /** Applies a splice, unless the file is broken or the result would be. */
  edit(transaction: Transaction, change: (text: string) => string): void {
    const refuseIfBroken = (text: string, advice: string): void => {
      const error = readSettings(text).problems.find((problem) => problem.severity === 'error');
      if (error) throw new BoardError('unreadable', `${SETTINGS_FILE}:${error.line}: ${error.message} ${advice}`);
    };
    const before = transaction.read(SETTINGS_FILE) ?? '';
    refuseIfBroken(before, 'Mend it first.');
    const after = change(before);
    refuseIfBroken(after, 'That is what this change would leave, so make it by hand.');
    transaction.write(SETTINGS_FILE, after);
  }
}
