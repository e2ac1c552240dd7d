import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';

/**
 * Like `fetch`, but it follows no redirect and waits until `signal` aborts. Node's own gives up after 300 silent seconds,
 * and VS Code drops the option that would lift that. It does apply its proxy settings to `node:http`.
 */
export async function patientFetch(address: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(String(address));
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    // A connection of its own, since a server may close an idle one just as a request takes it.
    agent: false,
    signal: init.signal ?? undefined,
  });
  // One after the headers reaches whoever reads the body.
  request.on('error', () => {}).end(init.body ?? undefined);
  const [response] = (await once(request, 'response').catch((cause: unknown) => {
    throw init.signal?.aborted ? cause : new TypeError('The connection failed', { cause });
  })) as [IncomingMessage];
  const { statusCode: status = 0, headersDistinct } = response;
  const headers = Object.entries(headersDistinct).map(([name, values]): [string, string] => [name, String(values)]);
  const hasBody = ![204, 205, 304].includes(status);
  return new Response(hasBody ? (response as unknown as BodyInit) : null, { status, headers });
}
