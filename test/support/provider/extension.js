// A language model provider for tests. It hands each request to the scripted model that `scripted.url` names.
const vscode = require('vscode');

const url = () => vscode.workspace.getConfiguration('scripted').get('url');
const textOf = (parts) => parts.map((part) => (part.content ? textOf(part.content) : (part.value ?? ''))).join('');

function roleOf({ role, content }) {
  if (content.some((part) => part instanceof vscode.LanguageModelToolResultPart)) return 'tool';
  return role === vscode.LanguageModelChatMessageRole.User ? 'user' : 'assistant';
}

async function* deltas(response) {
  let rest = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (rest + chunk).split('\n\n');
    rest = events.pop();
    for (const event of events)
      if (event.startsWith('data: {')) yield JSON.parse(event.slice(6)).choices[0]?.delta ?? {};
  }
}

const provider = {
  async provideLanguageModelChatInformation() {
    const models = url() ? (await (await fetch(`${url()}/api/v1/models`)).json()).models : [];
    return models
      .filter(({ type }) => type === 'llm')
      .map(({ key, loaded_instances: [{ config }] }, index) => ({
        id: key,
        name: key,
        family: key,
        version: '1',
        maxInputTokens: config.context_length,
        maxOutputTokens: 4096,
        capabilities: { toolCalling: true },
        isDefault: index === 0,
        isUserSelectable: true,
      }));
  },

  async provideLanguageModelChatResponse(model, messages, options, progress, token) {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    const body = JSON.stringify({
      model: model.id,
      tools: options.tools,
      messages: messages.map((message) => ({ role: roleOf(message), content: textOf(message.content) })),
    });
    const response = await fetch(`${url()}/v1/chat/completions`, { method: 'POST', body, signal: stop.signal });
    if (!response.ok) throw new Error((await response.json()).error.message);
    const calls = [];
    for await (const { content, tool_calls: [part] = [] } of deltas(response)) {
      if (content) progress.report(new vscode.LanguageModelTextPart(content));
      if (part?.id) calls.push({ id: part.id, name: part.function.name, json: '' });
      else if (part) calls.at(-1).json += part.function.arguments;
    }
    for (const { id, name, json } of calls)
      progress.report(new vscode.LanguageModelToolCallPart(id, name, JSON.parse(json)));
  },

  provideTokenCount: async (_, text) => Math.ceil(JSON.stringify(text).length / 4),
};

exports.activate = () => vscode.lm.registerLanguageModelChatProvider('copilot', provider);
