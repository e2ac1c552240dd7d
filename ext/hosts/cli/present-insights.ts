import type { Chart, Insights } from '../../model/insights/insights';
import { CHART_TITLES, cycleLine, forecastLine, TABLES } from '../../model/insights/tables';
import type { Presentation } from './present';
import { paint, safeLine, table } from './terminal';

const FLOW_DAYS_SHOWN = 7;

export function presentInsights(insights: Insights): Presentation {
  const { cycleTime, forecast, notes } = insights;
  const sections = (Object.keys(CHART_TITLES) as Chart[]).map((chart) => {
    const [heads = [], ...rows] = TABLES[chart](insights);
    const columns = heads.map((title, index) => ({
      title: safeLine(title),
      text: (row: string[]) => row[index] ?? '',
    }));
    return [
      paint('bold', CHART_TITLES[chart]),
      safeLine(notes[chart] ?? ''),
      chart === 'cycleTime' && cycleTime && cycleLine(cycleTime),
      chart === 'forecast' && forecast && forecastLine(forecast),
      rows.length > 0 && table(chart === 'flow' ? rows.slice(-FLOW_DAYS_SHOWN) : rows, columns),
    ];
  });
  return { data: sections.map((lines) => lines.filter(Boolean).join('\n')).join('\n\n'), note: notes.history };
}
