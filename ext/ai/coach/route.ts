import { estimateTokens } from '../../model/agents/conversation';
import type { CoachOptions, CoachPiece, Route, Tier } from '../../model/coach/types';
import { messageOfTurn } from './coach';

export interface OfferedModel {
  id: string;
  name?: string;
  window?: number;
}

const SMALL = /(?:^|[^a-z])(nano|tiny|lite|mini|haiku|flash|small|fast|instant)(?![a-z])/g;
const LARGE = /(?:^|[^a-z])(?:opus|pro|large|max|ultra|reasoner|o[134])(?![a-z\d])/;
/** These stand for a choice that something else makes. */
const NOT_A_MODEL = /^(?:auto|default|opusplan)$|embed|whisper|tts|dall-e|moderation|rerank/i;

/** No backend says how strong its models are, so the name decides: its size, or else its family's word for that. */
function strengthOf({ id, name = '' }: OfferedModel): { strength: number; version: number } {
  const text = `${id} ${name}`.toLowerCase();
  const [, experts = '1', size] = /(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)b(?![a-z])/.exec(text) ?? [];
  const smallWords = new Set([...text.matchAll(SMALL)].map((match) => match[1]));
  const billions = size
    ? Number(size) * Number(experts)
    : smallWords.size > 0
      ? 20 / smallWords.size
      : LARGE.test(text)
        ? 1000
        : 200;
  const version = /(?<![\d.])(\d(?:[.-]\d(?![\db]))?)(?![\db])/.exec(text)?.[1]?.replace('-', '.');
  return { strength: smallWords.has('nano') && !size ? 5 : billions, version: Number(version ?? 0) };
}

function pick(tier: Tier, models: readonly OfferedModel[]): OfferedModel | undefined {
  const rated = models.map((model) => ({ model, ...strengthOf(model) }));
  const levels = [...new Set(rated.map(({ strength }) => strength))].sort((a, b) => a - b);
  // A family's plain model is its standard one. Among sizes it is the middle.
  const standard = levels.includes(200) ? 200 : levels[levels.length >> 1];
  const level = { fast: levels[0], standard, strongest: levels.at(-1) }[tier];
  return rated.filter(({ strength }) => strength === level).sort((a, b) => b.version - a.version)[0]?.model;
}

/** One of the models that the chosen backend offers now, with room for the request if any has. */
export function route(
  { complexity, prompt, pieces }: { complexity: number; prompt: string; pieces: CoachPiece[] },
  offered: readonly OfferedModel[],
  tiers: CoachOptions['tiers'],
): Route | undefined {
  const tier = complexity <= 3 ? 'fast' : complexity <= 7 ? 'standard' : 'strongest';
  const setting = tiers?.[tier] || process.env[`AGENT_BOARD_${tier.toUpperCase()}_MODEL`] || '';
  const names = setting.split(',').map((name) => name.trim().toLowerCase());
  const set = offered.find(
    ({ id, name }) => names.includes(id.toLowerCase()) || (name && names.includes(name.toLowerCase())),
  );
  const real = offered.filter(({ id }) => !NOT_A_MODEL.test(id));
  const tokens = estimateTokens(messageOfTurn(prompt, pieces));
  const roomy = real.filter(({ window = Infinity }) => window >= tokens * 2);
  const model = set ?? pick(tier, roomy) ?? pick(tier, real) ?? offered[0];
  if (!model) return undefined;
  const why = set
    ? `your ${tier} model`
    : offered.length === 1
      ? 'the only model on offer'
      : `the ${tier} model on offer${roomy.length > 0 && roomy.length < real.length ? ' with room for it' : ''}`;
  const missing = setting && !set ? ` Your setting names ${setting}, which this backend does not offer.` : '';
  return {
    model: model.id,
    tier,
    reason: `Complexity ${complexity} goes to ${model.name ?? model.id}, ${why}.${missing}`,
  };
}
