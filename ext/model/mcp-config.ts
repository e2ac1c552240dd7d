// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the file's own syntax for variables
import * as z from 'zod/mini';
import { BoardError, type ReadError } from './errors';
import { parseTypedJson } from './json';
import { MCP_FILE } from './layout';
import { lineNumber } from './lines';

const field = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  z.optional(schema).check(z.describe(description));
const scalar = z.union([z.string(), z.number(), z.boolean()]);

const serverSchema = z.looseObject({
  type: field(z.string(), '"stdio" or "http". It follows from "command" or "url"'),
  command: field(z.string(), "The program to start, in the project's root. It runs only after you approve it"),
  args: field(z.array(scalar), "The program's arguments"),
  env: field(z.record(z.string(), scalar), 'Environment variables. ${NAME} stands for one of your own'),
  url: field(z.string(), 'The address of a streamable HTTP server. It is called only after you approve it'),
  headers: field(z.record(z.string(), z.string()), 'HTTP headers. ${NAME} stands for an environment variable'),
  disabled: field(z.boolean(), 'Off until somebody turns it on for themselves'),
  timeout: field(z.coerce.number().check(z.positive()), 'Seconds that a tool call may take (default: 60)'),
});

/** `.tasks/mcp.json`. Other programs' keys are let through, and none of them grants anything. */
export const mcpFileSchema = z.looseObject({
  mcpServers: field(z.record(z.string(), serverSchema), 'MCP servers, by name'),
});

export type McpTarget =
  { command: string; args: string[]; env: Record<string, string> } | { url: string; headers: Record<string, string> };

export type McpServer = { name: string; disabled: boolean; timeoutSeconds: number } & (
  | { target: McpTarget /** The exact value that the user approves. */; value: string; problem?: undefined }
  | { problem: string; target?: undefined; value?: undefined }
);

/** Quoted where a shell would need it, so that two different commands never read the same. */
const quoted = (word: string): string => (/^[\w@%+:,./-]+$/.test(word) ? word : JSON.stringify(word));

function valueToApprove(target: McpTarget): string {
  const pairs = (values: Record<string, string>): string[] =>
    Object.entries(values).map(([name, value]) => `${quoted(name)}=${quoted(value)}`);
  return (
    'url' in target
      ? [/^\S+$/.test(target.url) ? target.url : quoted(target.url), ...pairs(target.headers)]
      : [
          ...pairs(target.env),
          /^https?:/i.test(target.command) ? JSON.stringify(target.command) : quoted(target.command),
          ...target.args.map(quoted),
        ]
  ).join(' ');
}

function serverOf(name: string, written: unknown): McpServer {
  const { data, error } = serverSchema.safeParse(written);
  const common = { name, disabled: data?.disabled ?? false, timeoutSeconds: Math.min(data?.timeout ?? 60, 3600) };
  if (!data) return { ...common, problem: `"${error.issues[0]?.path.join('.') || name}" has the wrong type.` };
  const { type, command, url, args = [], env = {}, headers = {} } = data;
  if (!command === !url) return { ...common, problem: 'Give it either a "command" or a "url".' };
  if (type === 'sse')
    return { ...common, problem: "The old SSE transport is not supported. Use the server's streamable HTTP address." };
  if (url && !/^(https?:\/\/|\$\{)/i.test(url))
    return { ...common, problem: 'Its "url" must start with http:// or https://.' };
  const target: McpTarget = url
    ? { url, headers }
    : {
        command: (command as string).trim(),
        args: args.map(String),
        env: Object.fromEntries(Object.entries(env).map(([key, value]) => [key, String(value)])),
      };
  return { ...common, target, value: valueToApprove(target) };
}

function parsed(text: string): Record<string, unknown> {
  try {
    return (parseTypedJson(text) ?? {}) as Record<string, unknown>;
  } catch (error) {
    const { offset, message } = error as ReadError;
    throw new BoardError('unreadable', `${MCP_FILE}, line ${lineNumber(text, offset)}: ${message}`);
  }
}

/** Comments, trailing commas and VS Code's `servers` key are read too. One bad server does not hide the others. */
export function readMcpServers(text: string): McpServer[] {
  const file = parsed(text);
  const keys = Object.keys(file).filter((key) => key !== '$schema');
  const servers = keys.length === 0 ? {} : file[keys.find((key) => /^(mcp[_-]?)?servers$/i.test(key)) ?? ''];
  if (typeof servers !== 'object' || !servers || Array.isArray(servers))
    throw new BoardError('unreadable', `${MCP_FILE} needs an "mcpServers" object, with each server under its name.`);
  return Object.entries(servers).map(([name, server]) => serverOf(name, server));
}

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`. */
export const withVariables = (text: string, variables: Record<string, string | undefined>): string =>
  text.replace(/\$\{(?:env:)?([\w:-]+?)(?::-([^}]*))?\}/g, (_, name: string, fallback: string | undefined) => {
    const value = (Object.hasOwn(variables, name) ? variables[name] : undefined) ?? fallback;
    if (value === undefined)
      throw new BoardError('invalid', `It needs the environment variable ${name}, which is not set.`);
    return value;
  });
