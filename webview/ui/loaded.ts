import type { ReactiveControllerHost } from 'lit';
import { messageOf } from '../../ext/model/errors';

/** Something that an element asks the host for, and asks again when its version changes. The old value stays meanwhile. */
export class Loaded<T> {
  value: T | undefined;
  error: string | undefined;
  private version: unknown = {};

  constructor(private readonly element: ReactiveControllerHost) {}

  follow(version: unknown, request: () => Promise<T>): void {
    if (version === this.version) return;
    this.version = version;
    const settle = (value: T | undefined, error?: string): void => {
      if (version !== this.version) return;
      [this.value, this.error] = [value, error];
      this.element.requestUpdate();
    };
    request().then(settle, (error: unknown) => settle(this.value, messageOf(error)));
  }
}
