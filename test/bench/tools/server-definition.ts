import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';

export const READ_ONLY = { readOnlyHint: true };
export const ADDITIVE = { readOnlyHint: false, destructiveHint: false };
export const DESTRUCTIVE = { readOnlyHint: false, destructiveHint: true };

interface ToolDefinition<State> {
  name: string;
  description: string;
  parameters: z.ZodRawShape;
  /** May mutate `state`. A string is sent as is, other values as JSON; a throw sets `isError`. */
  handleCall(state: State, input: unknown): unknown;
  annotations?: ToolAnnotations;
}

export interface ServerDefinition<State = unknown> {
  name: string;
  instructions?: string;
  initialState: State;
  tools: ToolDefinition<State>[];
}

/** Returns a `defineTool` function whose handlers are typed by `State` and by `parameters`. */
export function createToolFactory<State>() {
  return <Shape extends z.ZodRawShape>(
    name: string,
    description: string,
    parameters: Shape,
    handleCall: (state: State, input: z.infer<z.ZodObject<Shape>>) => unknown,
    annotations?: ToolAnnotations,
  ): ToolDefinition<State> => ({ name, description, parameters, handleCall, annotations });
}

export function getById<Item extends { id: string }>(
  items: Item[],
  id: string,
  errorMessage = `No item has id "${id}".`,
): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (!item) throw new Error(errorMessage);
  return item;
}

/** Substring match that ignores case and diacritics. */
export function includesText(text: string, query: string): boolean {
  const normalizeText = (value: string) =>
    value.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();
  return normalizeText(text).includes(normalizeText(query));
}

/** Returns a seeded generator of integers in [0, limit), so that fixtures are reproducible. */
export function createRandom(seed: number): (limit: number) => number {
  return (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
}
