import * as z from 'zod/mini';
import { defineTool, type Tool } from '../../ai/tools/tool';
import type { RunCheckout } from './run-checkout';

export const tickTool = (checkout: RunCheckout): Tool =>
  defineTool(
    'tickCriteria',
    "Tick the task's acceptance criteria that are now met, by their numbers from 1.",
    { numbers: z.array(z.int()) },
    ({ numbers }) => {
      const summary = `Tick criteria ${numbers.join(', ')} of ${checkout.found.task.id}`;
      const run = (): Promise<string> =>
        checkout
          .changeTask((transaction, task) => transaction.edit(task, { criteria: { check: numbers } }))
          .then(() => 'Ticked.');
      return { summary, question: { kind: 'write', title: summary }, run };
    },
  );

export const sendBackTool = (onRequest: (feedback: string) => void): Tool =>
  defineTool(
    'requestChanges',
    'Send the work back to its author. Say exactly what must change. Do not call it if the work is good.',
    { feedback: z.string().check(z.minLength(1)) },
    ({ feedback }) => ({
      summary: 'Request changes',
      async run() {
        onRequest(feedback);
        return 'It goes back once you have given your report.';
      },
    }),
  );

/** Lets the checkout see what a tool changes. */
export const watched = (tool: Tool, { changes }: RunCheckout): Tool => ({
  ...tool,
  async prepare(args) {
    const action = await tool.prepare(args);
    return action.question ? { ...action, run: (...given) => changes.act(() => action.run(...given)) } : action;
  },
});
