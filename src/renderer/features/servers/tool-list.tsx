import { Play, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isEnabledByDefault, setToolsEnabled } from '../../../shared/default-tools.ts';
import type { ServerStatus, ServerView } from '../../../shared/servers.ts';
import type { ToolDefinition } from '../../../shared/tools.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { EmptyState, Rows } from '../../ui/page.tsx';
import { Loading } from '../../ui/progress.tsx';
import { SearchField } from '../../ui/search-field.tsx';
import { Switch } from '../../ui/toggle.tsx';
import { VisibleText } from '../../ui/visible-text.tsx';
import { updateServer } from './server-actions.ts';
import { TestCallDialog } from './test-call-dialog.tsx';

const MIN_TOOLS_FOR_FILTER = 6;

export function ToolList({ config, status }: ServerView): ReactNode {
  const [filter, setFilter] = useState('');
  const [testedTool, setTestedTool] = useState<ToolDefinition>();
  const query = filter.trim().toLowerCase();
  const displayed = status.tools.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(query),
  );

  function toggleTools(tools: ToolDefinition[], isEnabled: boolean): Promise<void> {
    const names = tools.map(({ name }) => name);
    return updateServer(config, setToolsEnabled(config, names, isEnabled));
  }

  return (
    <div className="flex flex-col gap-3">
      {status.skippedTools.map(({ name, reason }, index) => (
        <Notice key={index} tone="warning" message={`${name} cannot be used: ${reason}`} />
      ))}
      {(status.tools.length >= MIN_TOOLS_FOR_FILTER || filter) && (
        <div className="flex gap-2">
          <SearchField
            label="Filter tools"
            className="flex-1"
            value={filter}
            onChange={setFilter}
          />
          <Button onClick={() => toggleTools(displayed, true)}>All on</Button>
          <Button onClick={() => toggleTools(displayed, false)}>All off</Button>
        </div>
      )}
      {displayed.length === 0 ? (
        <NoTools status={status} />
      ) : (
        <Rows label="Tools">
          {displayed.map((tool) => (
            <li key={tool.name}>
              <div className="flex items-center gap-3">
                <code className="mr-auto min-w-0 text-xs font-semibold wrap-anywhere">
                  <VisibleText text={tool.name} />
                </code>
                <Button
                  size="sm"
                  variant="ghost"
                  icon={Play}
                  className="-my-1"
                  aria-label={`Try ${tool.name}`}
                  onClick={() => setTestedTool(tool)}
                >
                  Try
                </Button>
                <Switch
                  hideLabel
                  label={`Offer ${tool.name}`}
                  checked={isEnabledByDefault(config, tool.name)}
                  onChange={(isEnabled) => toggleTools([tool], isEnabled)}
                />
              </div>
              <Description text={tool.description} />
            </li>
          ))}
        </Rows>
      )}
      {testedTool && (
        <TestCallDialog
          serverId={config.id}
          // Its author may restart the server with a new schema while the form is open.
          tool={status.tools.find(({ name }) => name === testedTool.name) ?? testedTool}
          onClose={() => setTestedTool(undefined)}
        />
      )}
    </div>
  );
}

/** Never truncated: the model reads all of it, so the user must be able to. */
export function Description({ text = '' }: { text?: string }): ReactNode {
  return (
    <p className="wrap-anywhere whitespace-pre-line text-muted">
      <VisibleText text={text.trim()} />
    </p>
  );
}

function NoTools({ status }: { status: ServerStatus }): ReactNode {
  if (status.tools.length > 0) return <EmptyState icon={Wrench} title="No tool matches" />;
  if (status.state === 'starting') return <Loading>Waiting for the server…</Loading>;
  return (
    <EmptyState icon={Wrench} title="No tools">
      {status.state === 'ready'
        ? 'This server offers none.'
        : 'They are listed once the server runs.'}
    </EmptyState>
  );
}
