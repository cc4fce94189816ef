import { expect } from '@playwright/test';
import { collectEvents, joinEventText } from './model-requests.ts';

const BRANCH_COUNT = 300;

/**
 * Sends a real model the kind of `format` that selects a tool, and checks that it is enforced. The
 * keys are in alphabetical order, because Ollama sorts them for a model with a Jinja template.
 */
export async function expectConstrainedChoice(model) {
  const anyOf = Array.from({ length: BRANCH_COUNT }, (_, index) => ({
    type: 'object',
    properties: { name: { const: `tool_${index}` }, parameters: { const: { index } } },
    required: ['name', 'parameters'],
    additionalProperties: false,
  }));
  const messages = [{ role: 'user', text: 'Call tool_7, as JSON.' }];
  const request = { messages, format: { anyOf }, think: false, temperature: 0, maxTokens: 80 };
  const events = await collectEvents(model, request);

  const choice = JSON.parse(joinEventText(events));
  expect(Object.keys(choice)).toEqual(['name', 'parameters']);
  expect(choice.name).toBe(`tool_${choice.parameters.index}`);
  expect(events.filter(({ type }) => type === 'text').length).toBeGreaterThan(1);
}
