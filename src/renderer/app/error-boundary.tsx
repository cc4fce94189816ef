import { Component, type ReactNode } from 'react';
import { Notice } from '../ui/notice.tsx';

interface Props {
  /** A new value clears the error and renders the children again. */
  resetKey?: unknown;
  children: ReactNode;
}

interface State {
  resetKey?: unknown;
  error?: Error;
}

/** The main process owns stored data and runs, so reloading the page is a safe recovery. */
export class ErrorBoundary extends Component<Props, State> {
  override state: State = {};

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State {
    return resetKey === state.resetKey ? state : { resetKey, error: undefined };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <div className="m-auto w-full max-w-lg p-6">
        <Notice
          message="This screen could not be shown. Your chats are safe."
          detail={error.stack}
          action={{ label: 'Reload', run: () => location.reload() }}
        />
      </div>
    );
  }
}
