// ONLY=WORDS picks cases by their names, and PATIENCE=3 triples the caps on time for a busy machine.

import { ScriptedModel } from '../support/model';
import { agentCases } from './limits-agents';
import { BOARD_CASES } from './limits-board';
import { taken } from './limits-caps';
import { chatCases } from './limits-chat';
import { planningCases } from './limits-planning';
import { printHead, printRow } from './timing';

export async function benchLimits() {
  const model = await ScriptedModel.start();
  const areas = {
    Board: BOARD_CASES,
    Agents: agentCases(model),
    Chat: chatCases(model),
    Planning: planningCases(model),
  };
  printHead(
    'At each limit, under a cap on heap and time',
    'Case',
    'Slowest process, ms',
    'Most CPU, ms',
    'Most memory, MB',
  );
  for (const [area, cases] of Object.entries(areas))
    for (const [title, run] of Object.entries(cases)) {
      const name = `${area}: ${title}`;
      if (!new RegExp(process.env.ONLY ?? '', 'i').test(name)) continue;
      taken.length = 0;
      model.script().models = [{ id: 'scripted', context: 128_000 }];
      try {
        await run();
        printRow(
          name,
          ...['ms', 'cpuMs', 'megabytes'].map((key) => Math.max(...taken.map((each) => each[key])).toFixed(0)),
        );
      } catch (error) {
        printRow(name, 'failed', JSON.stringify(error.message));
        process.exitCode = 1;
      }
    }
  model.stop();
}
