import type { ErrorInfo } from '../../shared/errors.ts';

interface ErrorPatternGroup extends Pick<ErrorInfo, 'code' | 'remedy'> {
  getMessage: (model: string, host: string) => string;
  /** One row for each message that a host sends. */
  patterns: RegExp[];
}

/** The errors of a chat request that Satchel recognizes. The first group that matches applies. */
export const ERROR_PATTERNS: ErrorPatternGroup[] = [
  // First, because these errors quote the model's output, which may match any other row.
  {
    code: 'bad-call',
    remedy: 'retry',
    getMessage: (model) => `${model} wrote a tool call that could not be read.`,
    patterns: [
      // Ollama's parsers, in model/parsers
      /error parsing tool call/i,
      /failed to parse (\w+ )?(JSON(?! schema)|XML|function call)/i,
      /XML syntax error/i,
      /expected element type/i,
      /invalid arguments in call to tool/i,
      /expected 'call:' prefix/i,
      /expected '\{' in tool call/i,
      /empty (function|argument) name/i,
      /(incomplete|invalid|missing|empty|unterminated) ([\w.]+ ){0,2}tool (call|invocation|name|parameter|arguments)/i,
      /(incomplete|invalid) DeepSeek \S+ parameter|DeepSeek \S+ parameter \\?"/,
      /mismatched arg_key and arg_value/,
      /parse Glimmer call/,
      /ended inside a tool call/,
      /tool arguments must be a JSON object|tool \S+ arguments:/,
      /tool \S+ (not found|is not declared)/i,
      // llama-server
      /does not match the expected .{0,40}format/i,
      /failed to parse (input|tool call)/i,
      // Groq
      /tool_use_failed/,
    ],
  },
  {
    code: 'overflow',
    remedy: 'larger-window',
    getMessage: (model) => `This chat does not fit in the window of ${model}.`,
    patterns: [
      /exceed_context_size/,
      /context_length_exceeded/,
      /(exceeds?|longer than|greater than) the (available |maximum )?(context|model length)/i,
      /maximum context length/i,
      /prompt is too long/i,
      /input token count.{0,40}exceeds/i,
      /context (size|length|window) (has been |was )?exceeded/i,
      /context (the )?overflow/i,
    ],
  },
  // Before `model-crashed`, because a crash message includes its cause.
  {
    code: 'out-of-memory',
    remedy: 'smaller-window',
    getMessage: (model) => `${model} does not fit in memory at this window size.`,
    patterns: [
      /requires more (system |gpu )?memory/i,
      /model requires .{1,30} but only .{1,30} available/i,
      /out of (device )?memory/i,
      /insufficient (system )?(memory|resources)/i,
      /(unable|failed) to allocate|cannot be allocated/i,
      /cudaMalloc failed/i,
      /signal: killed/i,
    ],
  },
  {
    code: 'no-tool-support',
    remedy: 'choose-model',
    getMessage: (model) => `${model} does not take tools.`,
    patterns: [
      /does not support tools/i,
      /requires --jinja/i,
      /enable-auto-tool-choice/i,
      /support tool use/i,
    ],
  },
  {
    code: 'schema-refused',
    remedy: 'retry',
    getMessage: (_model, host) => `${host} refused the definition of a tool.`,
    patterns: [
      // Ollama
      // Tool schemas are the only part of a request whose types Satchel does not control.
      /json: cannot unmarshal/,
      /expected a JSON object/i,
      /invalid (JSON )?schema/i,
      /vocabulary required for format/i,
      /invalid structured output grammar/i,
      /structured output is unavailable/i,
      /invalid format: /,
      // llama-server
      /schema conversion failed/i,
      /unrecognized schema/i,
      /failed to (parse|initialize) (grammar|samplers|JSON schema)/i,
      /unable to generate parser/i,
      // vLLM
      /not supported by xgrammar/i,
      /failed to transform json schema|grammar error/i,
      // LM Studio's MLX engine
      /'type' must be a string/,
      // Gemini
      /function_declarations/,
      // Any host without constrained decoding
      /response_format|json_schema/,
    ],
  },
  {
    code: 'model-missing',
    remedy: 'choose-model',
    getMessage: (model, host) => `${host} no longer has ${model} to chat with.`,
    patterns: [
      /model.{0,200}(not found|does not exist)/i,
      /model_not_found/,
      /does not support chat/i,
    ],
  },
  {
    code: 'model-crashed',
    remedy: 'retry',
    getMessage: (model, host) => `${model} crashed inside ${host}.`,
    patterns: [
      /runner (process )?has (terminated|unexpectedly stopped)/i,
      /llama-server process (has terminated|no longer running)/i,
      /mlx runner failed/i,
      /model has crashed/i,
    ],
  },
];
