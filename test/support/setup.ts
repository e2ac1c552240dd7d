import * as fc from 'fast-check';
import { afterAll } from 'vitest';
import './isolate';
import { removeScratch } from './scratch';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270104), numRuns: Number(process.env.RUNS ?? 300) });

afterAll(removeScratch);
