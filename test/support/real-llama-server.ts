import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { findFreePort } from './real-ollama.ts';

/** The test model's own template has no tools. llama-server derives its call parser from this one. */
export const TOOL_TEMPLATE = `{%- if tools %}<|im_start|>system
Call a tool as <tool_call>{"name": "...", "arguments": {}}</tool_call>. Tools: {{ tools | tojson }}<|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

/**
 * Serves a GGUF file as the model `tiny`, with the file's own chat template unless `flags` has
 * `chat-template`. `flags` are llama-server's, without their dashes; an undefined one is omitted.
 */
export async function startLlamaServer(ggufPath, flags = {}) {
  const port = await findFreePort();
  const url = `http://127.0.0.1:${port}`;
  const args = Object.entries({ model: ggufPath, alias: 'tiny', port, threads: 1, ...flags })
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn('llama-server', ['--jinja', ...args], { stdio: 'ignore' });
  await once(server, 'spawn');
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null)
      throw new Error(`llama-server exited with code ${server.exitCode}.`);
    await sleep(200);
  }
  const close = () => void server.kill();
  const host = { id: 'live', name: 'llama-server', provider: 'openai', url: `${url}/v1` };
  return { url, host, close, [Symbol.dispose]: close };
}
