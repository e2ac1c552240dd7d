import { afterAll, beforeAll, beforeEach } from 'vitest';
import { ScriptedModel } from './model';

/** A scripted model for a whole test file, at which this process's `lm-studio` backend is aimed. */
export function useModel() {
  const model = new ScriptedModel();
  beforeAll(async () => void Object.assign(process.env, (await model.listen()).env));
  beforeEach(
    () =>
      void Object.assign(model.script(), {
        isLmStudio: true,
        pages: {},
        models: [{ id: 'scripted', context: 32_768 }],
      }),
  );
  afterAll(() => model.stop());
  return model;
}
