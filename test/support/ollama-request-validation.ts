const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isAbsent = (value) => value === undefined || value === null;
const isStrings = (value) => Array.isArray(value) && value.every((x) => typeof x === 'string');

/** Returns the status and message with which Ollama rejects this chat request, if it does. */
export function validateChatRequest(body, model, version): [number, string] | undefined {
  const field = findUndecodableField(body);
  if (field) return [400, `json: cannot unmarshal value into Go struct field ${field}`];
  if (body.options?.typical_p !== undefined && parseFloat(version) > 0.34) {
    return [400, 'typical_p is no longer supported'];
  }
  if (!model) return [404, `model '${body.model}' not found`];

  const lacksCapability = (capability) => !model.capabilities.includes(capability);
  if (lacksCapability('completion')) return [400, `"${body.model}" does not support chat`];
  if (body.think && lacksCapability('thinking'))
    return [400, `"${body.model}" does not support thinking`];
  const isLevel = typeof body.think === 'string';
  if (isLevel && !model.thinking && !/^(low|medium|high|max)$/.test(body.think)) {
    return [400, `invalid think value: "${body.think}"`];
  }
  if (body.tools?.length && lacksCapability('tools')) {
    return [400, `registry.ollama.ai/library/${model.name} does not support tools`];
  }
  if (isObject(body.format) && breaksGrammar(body.format)) {
    return [500, 'invalid JSON schema in format'];
  }
  return undefined;
}

function findUndecodableField({ messages = [], tools, keep_alive: keepAlive }) {
  if (typeof keepAlive === 'string' && !/\d[a-z]+$|^0$/.test(keepAlive)) return 'keep_alive';
  for (const { content, images = [], tool_calls: calls = [] } of messages) {
    if (typeof (content ?? '') !== 'string') return 'messages.content';
    if (images.some((image) => !/^[\w+/]*=*$/.test(image))) return 'messages.images';
    if (calls.some((call) => !isObject(call.function.arguments))) return 'messages.arguments';
  }
  const schemas = (tools ?? []).map((tool) => tool.function.parameters ?? {});
  const canDecode = (schema) => typeof (schema.type ?? '') === 'string' && isDecodable(schema);
  return schemas.every(canDecode) ? undefined : 'ChatRequest.tools.function.parameters';
}

function isDecodable(schema) {
  if (!isObject(schema)) return false;
  const { type, description, required, properties, anyOf } = schema;
  return (
    (isAbsent(type) || typeof type === 'string' || isStrings(type)) &&
    (isAbsent(description) || typeof description === 'string') &&
    (isAbsent(required) || isStrings(required)) &&
    (isAbsent(schema.enum) || Array.isArray(schema.enum)) &&
    (isAbsent(anyOf) || (Array.isArray(anyOf) && anyOf.every(isDecodable))) &&
    (isAbsent(properties) || (isObject(properties) && Object.values(properties).every(isDecodable)))
  );
}

function breaksGrammar(schema) {
  if (!isObject(schema)) return true;
  const { pattern, maxLength, properties = {}, anyOf = [], oneOf = [], items } = schema;
  const isOnlyDescribed = Object.keys(schema).join() === 'description';
  const hasBadPattern = pattern && (!/^\^.*\$$/.test(pattern) || /\\d|\(\?/.test(pattern));
  if (isOnlyDescribed || hasBadPattern || 'not' in schema || maxLength >= 5000) return true;
  return [...Object.values(properties), ...anyOf, ...oneOf, items ?? []].flat().some(breaksGrammar);
}
