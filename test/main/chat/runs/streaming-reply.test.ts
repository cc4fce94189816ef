import { expect, onTestFinished, test, vi } from 'vitest';
import { StreamingReply } from '../../../../src/main/chat/runs/streaming-reply.ts';

test('a stall is reported only in the writing phase, and ends with the next text', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const store = { messages: { savePart() {} } };
  const stallStates = [];
  const reply = new StreamingReply({ parts: [] }, store, vi.fn(), () =>
    stallStates.push(reply.isStalled),
  );

  reply.apply({ type: 'phase', phase: 'reading' });
  vi.advanceTimersByTime(600_000);
  reply.apply({ type: 'phase', phase: 'writing' });
  vi.advanceTimersByTime(29_000);
  reply.apply({ type: 'put', index: 0, part: { type: 'text', text: 'So' } });
  vi.advanceTimersByTime(29_000);
  expect(stallStates).not.toContain(true);

  vi.advanceTimersByTime(1000);
  reply.apply({ type: 'append', index: 0, text: ' far' });
  expect(stallStates.slice(-2)).toEqual([true, false]);
});
