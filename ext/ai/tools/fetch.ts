import { lookup } from 'node:dns/promises';
import { BlockList, isIPv6 } from 'node:net';
import * as z from 'zod/mini';
import { BoardError, messageOf } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { defineTool, refusal, type Tool } from './tool';

const FETCH_SECONDS = 30;

/** Cloud machines hand out their credentials at these addresses. */
export function isMetadataAddress(address: string): boolean {
  const list = new BlockList();
  list.addSubnet('169.254.0.0', 16);
  list.addAddress('100.100.100.200');
  list.addSubnet('fe80::', 10, 'ipv6');
  list.addSubnet('fd00:ec2::', 32, 'ipv6');
  return list.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

async function fetchText(url: URL, signal: AbortSignal): Promise<string> {
  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
  if (addresses.some(({ address }) => isMetadataAddress(address)))
    throw refusal(`${url.hostname} is a link-local address, which is never fetched.`);
  // A redirect is another address, so it needs its own approval.
  const response = await fetch(url, {
    redirect: 'manual',
    signal,
  }).catch((error: Error) => {
    throw new BoardError('io', `${url.host} could not be reached: ${messageOf(error.cause ?? error)}`);
  });
  const target = response.headers.get('location');
  const type = response.headers.get('content-type') ?? 'text';
  if (target || !/text|json|xml|javascript|yaml/.test(type)) {
    await response.body?.cancel();
    return target ? `[It redirects to ${new URL(target, url)}]` : `[It is ${type}, not text.]`;
  }
  let text = '';
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += chunk;
    if (text.length <= LIMITS.fileBytes) continue;
    text += '\n[Cut here: it goes on past 2 MB.]';
    break;
  }
  if (!response.ok) throw new BoardError('io', `HTTP ${response.status}\n${text}`);
  return text;
}

export const fetchTool = (): Tool =>
  defineTool('fetchUrl', 'Get the text at an http or https address.', { url: z.string() }, (args) => {
    if (!/^https?:\/\//i.test(args.url) || !URL.canParse(args.url))
      throw refusal('Only http and https addresses can be fetched.');
    const url = new URL(args.url);
    return {
      summary: `Fetch ${url}`,
      question: { kind: 'fetch', title: 'Fetch an address', detail: url.href },
      run(stop) {
        const late = AbortSignal.timeout(FETCH_SECONDS * 1000);
        return fetchText(url, AbortSignal.any([stop, late])).catch((error: unknown) => {
          throw late.aborted ? new BoardError('io', `${url.host} took over ${FETCH_SECONDS} seconds.`) : error;
        });
      },
    };
  });
