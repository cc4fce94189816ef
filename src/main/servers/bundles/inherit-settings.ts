import { createSecretName, resolveLaunch, toPlaceholder } from '../../../shared/secrets.ts';
import {
  classifyCandidate,
  type FieldValues,
  type PlaceholderField,
  type ServerCandidate,
} from '../../../shared/server-candidates.ts';
import type { ServerConfig, StdioConfig } from '../../../shared/servers.ts';
import { matchTemplate } from '../match-template.ts';

interface InstalledVersion {
  server: ServerConfig;
  /** The installed manifest, from which `server` was created. */
  previous: ServerCandidate;
  /** The environment variables that the installed manifest sets; the user added any others. */
  manifestVariables: string[];
  reuseSecrets: boolean;
}

/** The values that `fields` have in `launch` now, which may have been edited since it was installed. */
function extractFieldValues(
  template: StdioConfig,
  fields: PlaceholderField[],
  launch: StdioConfig,
): FieldValues {
  const tokens = fields.map(({ token }) => token);
  const values: FieldValues = {};
  let offset = 0;
  for (const [index, arg] of template.args.entries()) {
    const remaining = launch.args.slice(offset);
    const field = fields.find(({ token }) => token === arg);
    if (field) {
      // Leaves one argument for each later field, up to the next fixed argument.
      const later = template.args.slice(index + 1);
      const fixedIndex = later.findIndex((text) => !tokens.includes(text));
      const end = remaining.findIndex((text) =>
        matchTemplate(later[fixedIndex] ?? '\0', tokens, text),
      );
      const available = end === -1 ? remaining.length : end;
      const laterFieldCount = fixedIndex === -1 ? later.length : fixedIndex;
      const count = field.multiple
        ? Math.max(available - laterFieldCount, 0)
        : Math.min(available, 1);
      values[arg] = remaining.slice(0, count).join('\n');
      offset += count;
    } else {
      const matches = remaining.map((text) => matchTemplate(arg, tokens, text));
      const matchIndex = matches.findIndex(Boolean);
      Object.assign(values, matches[matchIndex]);
      offset += matchIndex + 1;
    }
  }
  for (const [name, text] of Object.entries(template.env)) {
    Object.assign(values, matchTemplate(text, tokens, launch.env[name] ?? ''));
  }
  return values;
}

/**
 * Gives a bundle's next version the settings and added variables of the installed one. Without
 * `reuseSecrets`, each secret becomes an empty field, whose label is listed in `withheldSecrets`.
 */
export function inheritSettings(
  next: ServerCandidate,
  { server, previous, manifestVariables, reuseSecrets }: InstalledVersion,
): { candidate: ServerCandidate; withheldSecrets: string[] } {
  const { draft, fields } = classifyCandidate(next);
  const [template, saved, launch] = [previous.draft.launch, resolveLaunch(server), draft.launch];
  const withheldSecrets: string[] = [];
  if (template.kind !== 'stdio' || saved.kind !== 'stdio' || launch.kind !== 'stdio') {
    return { candidate: { ...next, draft: { ...next.draft, name: server.name } }, withheldSecrets };
  }
  const secrets = Object.entries(server.secrets ?? {});
  const isMissing = (text: string): boolean =>
    secrets.some(([name, { value }]) => value === undefined && text.includes(toPlaceholder(name)));
  const isSecret = (text: string): boolean =>
    isMissing(text) || secrets.some(([, { value }]) => value && text.includes(value));

  function inheritValue(field: PlaceholderField, value: string): PlaceholderField {
    if (!isSecret(value)) return { ...field, default: value, isRemembered: true };
    const secretField = { ...field, kind: 'secret', default: undefined } as const;
    if (isMissing(value)) return secretField;
    if (reuseSecrets) return { ...secretField, default: value, isRemembered: true };
    withheldSecrets.push(field.label);
    return secretField;
  }

  const values = extractFieldValues(template, previous.fields, saved);
  const inheritedFields = fields.map((field) => {
    const value = values[field.token];
    // A default that was never changed follows the next version's default.
    const previousDefault = previous.fields.find(({ token }) => token === field.token)?.default;
    return value === undefined || value === previousDefault ? field : inheritValue(field, value);
  });

  const env = { ...launch.env };
  for (const [name, value] of Object.entries(saved.env)) {
    if (manifestVariables.includes(name) || name in env) continue;
    const token = toPlaceholder(createSecretName(name, { ...draft, launch: { ...launch, env } }));
    env[name] = isSecret(value) ? token : value;
    if (!isSecret(value)) continue;
    inheritedFields.push(
      inheritValue({ token, label: name, kind: 'secret', required: true }, value),
    );
  }
  const inheritedDraft = { ...draft, name: server.name, launch: { ...launch, env } };
  return {
    candidate: { ...next, draft: inheritedDraft, fields: inheritedFields },
    withheldSecrets,
  };
}
