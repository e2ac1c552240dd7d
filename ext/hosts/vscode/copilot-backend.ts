import * as vscode from 'vscode';
import {
  type AgentBackend,
  BackendError,
  type BackendEvent,
  type ModelInfo,
  type ModelRequest,
  type ModelSession,
  soundsLikeOverflow,
} from '../../ai/backend';
import { type Message, transcriptOf } from '../../model/agents/conversation';
import { messageOf } from '../../model/errors';
import { fold } from '../../model/words';

const { User, Assistant } = vscode.LanguageModelChatMessage;
const textPart = (text: string): vscode.LanguageModelTextPart => new vscode.LanguageModelTextPart(text);

function toVsCode(message: Message): vscode.LanguageModelChatMessage {
  if (message.role === 'user') return User(message.content);
  if (message.role === 'tool')
    return User([new vscode.LanguageModelToolResultPart(message.callId, [textPart(message.content)])]);
  const calls = (message.calls ?? []).map(
    ({ id, name, arguments: json }) => new vscode.LanguageModelToolCallPart(id, name, JSON.parse(json)),
  );
  return Assistant([...(message.content ? [textPart(message.content)] : []), ...calls]);
}

function failure(error: unknown): BackendError {
  const said = `Copilot failed: ${messageOf(error)}`;
  if ((error as vscode.LanguageModelError).code === 'NoPermissions')
    return new BackendError(
      'Agent Board may not use Copilot\'s models. Allow it under Accounts, "Manage Language Model Access".',
    );
  if (/rate.?limit|too many requests|timed? ?out|network|overloaded/i.test(said))
    return new BackendError(said, 'passing');
  return new BackendError(said, soundsLikeOverflow(said) ? 'overflow' : 'lasting');
}

/** Selected anew each time, since the list changes and may be empty. */
async function chatModels(): Promise<vscode.LanguageModelChat[]> {
  const models = await vscode.lm.selectChatModels({ vendor: 'copilot' });
  if (models.length === 0) throw new BackendError('Copilot offers no model. Install GitHub Copilot Chat and sign in.');
  return models;
}

async function chatModel(wanted: string | undefined): Promise<vscode.LanguageModelChat> {
  const models = await chatModels();
  // Copilot's agent files write "GPT-5 (copilot)".
  const key = wanted === undefined ? undefined : fold(wanted.replace(/\(copilot\)$/i, ''));
  const model =
    key === undefined
      ? models[0]
      : (models.find(({ id }) => id === wanted) ??
        models.find(({ name, family }) => [name, family].map(fold).includes(key)));
  if (model) return model;
  throw new BackendError(`Copilot has no model "${wanted}". It has ${models.map(({ id }) => id).join(', ')}.`);
}

const infoOf = ({ id, name, maxInputTokens }: vscode.LanguageModelChat): ModelInfo => ({
  id,
  name,
  window: maxInputTokens,
});

async function* step(
  { model: { id }, system, messages, tools }: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<BackendEvent> {
  const model = await chatModel(id);
  const cancel = new vscode.CancellationTokenSource();
  // A provider need not end its stream when it is cancelled.
  const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  stopped.catch(() => cancel.cancel());
  try {
    // There is no system role.
    const request = [...(system ? [User(system)] : []), ...messages.map(toVsCode)];
    const options = {
      justification: 'To plan and work on your tasks.',
      tools: tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema })),
    };
    const { stream } = await Promise.race([model.sendRequest(request, options, cancel.token), stopped]);
    const parts = stream[Symbol.asyncIterator]();
    let answer = '';
    for (;;) {
      const { done, value: part } = await Promise.race([parts.next(), stopped]);
      if (done) break;
      answer += part instanceof vscode.LanguageModelTextPart ? part.value : JSON.stringify(part);
      if (part instanceof vscode.LanguageModelToolCallPart)
        yield { type: 'tool-call', call: { id: part.callId, name: part.name, arguments: JSON.stringify(part.input) } };
      else
        yield part instanceof vscode.LanguageModelTextPart ? { type: 'text', text: part.value } : { type: 'working' };
    }
    // There are no usage figures, but the model can count.
    const sent = system + transcriptOf(messages) + JSON.stringify(options.tools);
    const [input, output] = await Promise.race([
      Promise.all([model.countTokens(sent), model.countTokens(answer)]),
      stopped,
    ]);
    yield { type: 'usage', usage: { input, output, isEstimate: true } };
  } catch (error) {
    throw failure(error);
  } finally {
    cancel.cancel();
    cancel.dispose();
  }
}

export const copilotBackend: AgentBackend = {
  id: 'copilot-lm',
  name: 'GitHub Copilot',
  notice: 'Your prompts and the code that the model reads go to GitHub Copilot, and count against your plan there.',
  models: async () => (await chatModels()).map(infoOf),
  model: async (wanted) => infoOf(await chatModel(wanted)),
  open: (): ModelSession => ({ step, stop() {} }),
};
