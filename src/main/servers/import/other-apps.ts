export interface OtherApp {
  name: string;
  /**
   * `~` is the home directory, `$APP` the directory for application settings and `$NAME` a
   * variable; a path whose variable is not set is skipped. `*` matches part of a directory's name.
   */
  files: string[];
  /** A file that contains the directory path that `$POINTER` expands to. */
  pointer?: string;
}

const CLINE_SETTINGS = 'User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json';

export const OTHER_APPS: OtherApp[] = [
  {
    name: 'Claude Desktop',
    files: [
      '$APP/Claude/claude_desktop_config.json',
      '$APP/claude/claude_desktop_config.json',
      '$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json',
    ],
  },
  { name: 'Claude Code', files: ['$CLAUDE_CONFIG_DIR/.claude.json', '~/.claude.json'] },
  { name: 'Cursor', files: ['~/.cursor/mcp.json'] },
  {
    name: 'VS Code',
    files: [
      '$APP/Code/User/mcp.json',
      '$APP/Code/User/profiles/*/mcp.json',
      '$APP/Code/User/settings.json',
      '$APP/Code - Insiders/User/mcp.json',
    ],
  },
  {
    name: 'Windsurf',
    files: [
      '~/.config/devin/mcp_config.json',
      '$APP/devin/mcp_config.json',
      '~/.codeium/windsurf/mcp_config.json',
    ],
  },
  {
    name: 'Cline',
    files: [
      '~/.cline/data/settings/cline_mcp_settings.json',
      `$APP/Code/${CLINE_SETTINGS}`,
      `$APP/Cursor/${CLINE_SETTINGS}`,
    ],
  },
  {
    name: 'LM Studio',
    pointer: '~/.lmstudio-home-pointer',
    files: ['$POINTER/mcp.json', '~/.cache/lm-studio/mcp.json', '~/.lmstudio/mcp.json'],
  },
  {
    name: 'Zed',
    files: ['~/.config/zed/settings.json', '$APP/zed/settings.json', '$APP/Zed/settings.json'],
  },
  { name: 'Gemini CLI', files: ['~/.gemini/settings.json'] },
  { name: 'Codex', files: ['$CODEX_HOME/config.toml', '~/.codex/config.toml'] },
  { name: 'ollmcp', files: ['~/.config/ollmcp/mcp.json', '~/.config/ollmcp/mcp.local.json'] },
  { name: 'mcphost', files: ['~/.mcphost.yml', '~/.mcphost.json', '~/.mcp.yml', '~/.mcp.json'] },
  { name: 'Tome', files: ['$APP/co.runebook/tome.db'] },
];
