import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ElicitationAnswer, Elicitation as Request } from '../../../shared/servers.ts';
import { invoke } from '../../api.ts';
import { Button } from '../../ui/button.tsx';
import { SchemaForm, type SchemaFormProps } from '../../ui/schema-form.tsx';
import { VisibleText } from '../../ui/visible-text.tsx';
import { ButtonRow } from './input-response.tsx';

interface Props extends Pick<SchemaFormProps, 'stateKey'> {
  request: Request;
  onRespond: (answer: ElicitationAnswer) => Promise<void>;
}

export function Elicitation({ request, onRespond, stateKey }: Props): ReactNode {
  const rejectButtons = (
    <>
      <Button size="sm" onClick={() => onRespond({ action: 'decline' })}>
        Decline
      </Button>
      <Button size="sm" variant="ghost" onClick={() => onRespond({ action: 'cancel' })}>
        Cancel
      </Button>
    </>
  );

  async function open(url: string): Promise<void> {
    await invoke('app.openLink', { url });
    await onRespond({ action: 'accept' });
  }

  return (
    <>
      <p className="wrap-anywhere whitespace-pre-wrap">
        <VisibleText text={request.message} />
      </p>
      {request.mode === 'form' ? (
        <SchemaForm
          schema={request.schema}
          stateKey={stateKey}
          onSubmit={(values) =>
            onRespond({ action: 'accept', content: values as ElicitationAnswer['content'] })
          }
        >
          <Button type="submit" size="sm" variant="primary">
            Submit
          </Button>
          {rejectButtons}
        </SchemaForm>
      ) : (
        <>
          <UrlPreview url={request.url} />
          <ButtonRow>
            <Button
              size="sm"
              variant="primary"
              icon={ExternalLink}
              onClick={() => open(request.url)}
            >
              Open in the browser
            </Button>
            {rejectButtons}
          </ButtonRow>
        </>
      )}
    </>
  );
}

/** Shows the parsed host, which exposes homoglyphs and a misleading `user@` prefix. */
function UrlPreview({ url }: { url: string }): ReactNode {
  const host = URL.parse(url)?.host;
  return (
    <>
      <p className="code-block">
        <VisibleText text={url} />
      </p>
      {host && (
        <p className="wrap-anywhere text-muted">
          This page is on <strong className="font-semibold text-ink">{host}</strong>.
        </p>
      )}
    </>
  );
}
