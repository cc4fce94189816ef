import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';

export const DEFAULT_MODEL = 'smollm2-tools:1.7b';
export const TINY_MODEL = 'smollm2-tools:135m';

const REPOSITORIES = {
  [DEFAULT_MODEL]: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  'smollm2-tools:360m': 'HuggingFaceTB/SmolLM2-360M-Instruct',
  [TINY_MODEL]: 'HuggingFaceTB/SmolLM2-135M-Instruct',
};
const FILES = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
];

// Tools and calls are written as the model was trained to see them. Its training has no tool
// results, so the template adds that it should answer in words once it has them.
const TEMPLATE = `<|im_start|>system
{{ if .System }}{{ .System }}{{ else }}You are a helpful assistant.{{ end }}
{{- if .Tools }}

You are an expert in composing functions. You have access to the following tools:
<tools>{{ json .Tools }}</tools>

To make function calls, reply in this format and with no other text:
<tool_call>[{"name": "func_name", "arguments": {"argument": "value"}}]</tool_call>
When you have the results, or when no function is needed, answer in plain words.
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>{{ .Content }}</tool_response><|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}
{{- if .ToolCalls }}<tool_call>{{ "[" }}
{{- range $index, $call := .ToolCalls }}{{ if $index }}, {{ end -}}
{"name": "{{ $call.Function.Name }}", "arguments": {{ json $call.Function.Arguments }}}
{{- end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`;

// Greedy decoding makes runs repeatable.
const MODELFILE = `FROM .
TEMPLATE """${TEMPLATE}"""
PARAMETER stop <|im_end|>
PARAMETER temperature 0
PARAMETER repeat_penalty 1
`;

export function isImportable(name) {
  return Object.hasOwn(REPOSITORIES, name);
}

async function downloadFile(repository, file, directory) {
  const endpoint = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
  const response = await fetch(`${endpoint}/${repository}/resolve/main/${file}`);
  if (!response.ok) {
    throw new Error(
      `${repository} could not be downloaded (HTTP ${response.status}). ` +
        'Run "ollama pull qwen3:0.6b", then try again.',
    );
  }
  await writeFile(path.join(directory, file), response.body);
}

/** Downloads a model from Hugging Face and imports it into the Ollama at `url`. */
export async function importModel(name, url, cacheDirectory) {
  console.error(`Downloading ${REPOSITORIES[name]} and importing it as ${name}`);
  const directory = await mkdtemp(path.join(cacheDirectory, 'model-download-'));
  try {
    for (const file of FILES) await downloadFile(REPOSITORIES[name], file, directory);
    await writeFile(path.join(directory, 'Modelfile'), MODELFILE);
    // Of Ollama's quantizations, this one evaluates prompts fastest on a CPU.
    await promisify(execFile)('ollama', ['create', '--quantize', 'q8_0', name], {
      cwd: directory,
      env: { ...process.env, OLLAMA_HOST: url },
      maxBuffer: Infinity,
    });
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
