import type { OpenAI } from 'openai';
import type { ModelInfo } from '../backend';

/** For a server that does not tell. An overflow then lowers it. */
export const UNKNOWN_WINDOW = 32_768;
/** What LM Studio and Ollama give a model that they load on request, unless told otherwise. */
const UNLOADED_WINDOW = 4096;
const QUICK = { timeout: 5000 };

interface LmStudioModel {
  type: string;
  key: string;
  display_name?: string;
  loaded_instances?: { id: string; config?: { context_length?: number } }[];
}

/** vLLM, OpenRouter and llama.cpp add to OpenAI's fields. */
interface ListedModel {
  id: string;
  max_model_len?: number;
  context_length?: number;
  meta?: { n_ctx?: number };
}

/** Loaded models come first, with the window that they were loaded with, which may be far below their maximum. */
function fromLmStudio(models: LmStudioModel[]): ModelInfo[] {
  const language = models.filter(({ type }) => type === 'llm');
  const loaded = language.flatMap(({ display_name, loaded_instances = [] }) =>
    loaded_instances.map(({ id, config }) => ({
      id,
      name: display_name ?? id,
      window: config?.context_length ?? UNLOADED_WINDOW,
    })),
  );
  const others = language.filter(({ loaded_instances }) => !loaded_instances?.length);
  return [
    ...loaded,
    ...others.map(({ key, display_name = key }) => ({
      id: key,
      name: display_name,
      window: UNLOADED_WINDOW,
      isWindowGuessed: true,
    })),
  ];
}

export async function listModels(client: OpenAI): Promise<ModelInfo[]> {
  const ownList = <T>(path: string): Promise<T[] | undefined> =>
    client.get<{ models?: T[] }>(client.baseURL.replace(/(\/v1)?\/?$/, path), QUICK).then(
      (answer) => answer?.models,
      () => undefined,
    );
  const [native, listed] = await Promise.allSettled([
    ownList<LmStudioModel>('/api/v1/models'),
    client.models.list(QUICK),
  ]);
  if (native.status === 'fulfilled' && native.value) return fromLmStudio(native.value);
  if (listed.status === 'rejected') throw listed.reason;

  const models = (listed.value.data as ListedModel[]).filter(({ id }) => !/embed/i.test(id));
  // Only Ollama answers this, and it must be known: it cuts a long request without a word.
  const running = await ownList<{ name: string; context_length?: number }>('/api/ps');
  return models.map(({ id, max_model_len, context_length, meta }) => ({
    id,
    name: id,
    isWindowGuessed: running?.every(({ name }) => name !== id),
    window: running
      ? (running.find(({ name }) => name === id)?.context_length ?? UNLOADED_WINDOW)
      : (max_model_len ?? context_length ?? meta?.n_ctx ?? UNKNOWN_WINDOW),
  }));
}
