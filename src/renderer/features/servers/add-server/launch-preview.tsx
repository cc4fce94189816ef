import type { ReactNode } from 'react';
import type { TransportConfig } from '../../../../shared/servers.ts';
import { VisibleText } from '../../../ui/visible-text.tsx';

const TRANSPORT_LABELS = {
  auto: 'Streamable HTTP, or else SSE',
  http: 'Streamable HTTP',
  sse: 'SSE',
};

/** Each word has a box of its own, so that a space inside one cannot pass for a gap between two. */
function WordList({ label, words }: { label: string; words: string[] }): ReactNode {
  if (words.length === 0) return null;
  return (
    <>
      <dt className="py-0.5 text-muted">{label}</dt>
      <dd className="min-w-0">
        <ul aria-label={label} className="flex flex-wrap gap-1">
          {words.map((word, index) => (
            <li
              key={index}
              className="min-w-0 rounded-sm border bg-raised px-1.5 py-px font-mono wrap-anywhere whitespace-break-spaces"
            >
              {word === '' ? <i className="text-muted">empty</i> : <VisibleText text={word} />}
            </li>
          ))}
        </ul>
      </dd>
    </>
  );
}

function formatPairs(record: Record<string, string>, separator: string): string[] {
  return Object.entries(record).map((pair) => pair.join(separator));
}

/** Everything that would be run or contacted, with nothing truncated, collapsed or invisible. */
export function LaunchPreview({
  launch,
  secretNames = [],
}: {
  launch: TransportConfig;
  secretNames?: string[];
}): ReactNode {
  return (
    <dl className="grid grid-cols-[5rem_1fr] gap-x-2 gap-y-1.5 rounded-md bg-sunken p-2.5 text-xs">
      {launch.kind === 'stdio' ? (
        <>
          <WordList label="Program" words={[launch.command]} />
          <WordList label="Arguments" words={launch.args} />
          <WordList label="Environment" words={formatPairs(launch.env, '=')} />
          <WordList label="Folder" words={launch.cwd ? [launch.cwd] : []} />
        </>
      ) : (
        <>
          <WordList label="Address" words={[launch.url]} />
          <WordList label="Headers" words={formatPairs(launch.headers, ': ')} />
          <WordList label="Signs in as" words={launch.oauth ? [launch.oauth.clientId] : []} />
          <dt className="text-muted">Transport</dt>
          <dd>{TRANSPORT_LABELS[launch.transport]}</dd>
        </>
      )}
      <WordList label="Secrets" words={secretNames} />
    </dl>
  );
}
