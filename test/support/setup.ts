import fc from 'fast-check';
import { afterAll } from 'vitest';
import { cleanEnv, removeScratch } from './scratch';

// Code that runs in this process gets the same scratch home as the processes that tests start.
for (const name of Object.keys(process.env)) if (/^(GIT|XDG)_/.test(name)) delete process.env[name];
Object.assign(process.env, { HOME: cleanEnv.HOME, GIT_CONFIG_NOSYSTEM: '1' });

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270104), numRuns: Number(process.env.RUNS ?? 300) });

afterAll(removeScratch);
