const CALLS = `{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}`;
const TURNS = `{{ range .Messages }}{{ .Role }}: {{ .Content }}${CALLS}\n{{ end }}`;

/** One Go template of each kind, and whether a model can read its tool list at every step. */
export const TEMPLATES = [
  {
    behavior: 'prints each tool as JSON',
    native: true,
    template: `{{- if .Tools }}{{- range .Tools }}{{ json .Function }}{{- end }}{{ end }}${TURNS}`,
  },
  { behavior: 'prints the whole list', native: true, template: `{{ .Tools }}${TURNS}` },
  {
    behavior: 'prints the fields of each tool',
    native: true,
    template: `{{ range .Tools }}{{ .Function.Name }}({{ range .Function.Parameters.Required }}{{ . }}{{ end }}){{ end }}${TURNS}`,
  },
  {
    behavior: 'prints the function of each tool without json',
    native: false,
    template: `{{- range .Tools }}\n{"function": {{ .Function }}}\n{{- end }}${TURNS}`,
  },
  {
    behavior: 'prints each tool without json',
    native: false,
    template: `{{ range $.Tools }}{{- . }}{{ end }}${TURNS}`,
  },
  {
    behavior: 'has the list only in a last turn from the user',
    native: false,
    template: `{{ range $i, $m := .Messages }}{{ if and (eq .Role "user") (eq (len (slice $.Messages $i)) 1) }}{{ $.Tools }}{{ end }}{{ .Content }}${CALLS}{{ end }}`,
  },
];
