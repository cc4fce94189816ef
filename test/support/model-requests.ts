import { toErrorInfo } from '../../src/shared/errors.ts';

export const never = new AbortController().signal;
export const hello = { messages: [{ role: 'user', text: 'Hello' }] };

export function collectEvents(model, request = hello, signal = never) {
  return Array.fromAsync(model.stream(request, signal));
}

/** Returns the `ErrorInfo` that `promise` rejects with, or undefined if it resolves. */
export function captureError(promise) {
  return promise.then(() => undefined, toErrorInfo);
}

/** Joins the text of the events of one `type`. */
export function joinEventText(events, type = 'text') {
  return events.flatMap((event) => (event.type === type ? event.text : [])).join('');
}
