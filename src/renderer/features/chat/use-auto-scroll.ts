import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const END_MARGIN_PX = 24;

interface AutoScroll {
  /** The view stays at the end while the content grows. */
  isAutoScrolling: boolean;
  setAutoScroll: (isAutoScrolling: boolean) => void;
  resumeIfAtEnd: () => void;
}

function isAtEnd({ scrollHeight, scrollTop, clientHeight }: HTMLElement): boolean {
  return scrollHeight - scrollTop - clientHeight <= END_MARGIN_PX;
}

/**
 * Keeps `scroller` at its end until the user scrolls up, and resumes when they scroll back. The
 * element's `data-has-end` attribute is true when the last message is rendered.
 */
export function useAutoScroll(scroller: RefObject<HTMLElement | null>): AutoScroll {
  const [isAutoScrolling, setIsAutoScrolling] = useState(true);
  const isEnabled = useRef(true);

  const setAutoScroll = useCallback((value: boolean) => {
    isEnabled.current = value;
    setIsAutoScrolling(value);
  }, []);

  const resumeIfAtEnd = useCallback(() => {
    const element = scroller.current;
    if (element?.dataset.hasEnd === 'true' && isAtEnd(element)) setAutoScroll(true);
  }, [scroller, setAutoScroll]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let lastTop = 0;
    let wasExpanded = false;

    const onScroll = (): void => {
      if (element.scrollTop < lastTop && !isAtEnd(element)) setAutoScroll(false);
      if (element.scrollTop > lastTop) resumeIfAtEnd();
      lastTop = element.scrollTop;
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && element.scrollTop > 0) setAutoScroll(false);
    };
    // A section that the user expands must grow downward, with its heading still in view.
    const onClick = ({ target }: MouseEvent): void => {
      const collapsedSelector = '[aria-expanded=false]:not([aria-haspopup])';
      wasExpanded = target instanceof Element && target.closest(collapsedSelector) !== null;
    };
    const resizeObserver = new ResizeObserver(() => {
      if (wasExpanded && !isAtEnd(element)) setAutoScroll(false);
      wasExpanded = false;
      if (!isEnabled.current) return;
      element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    });

    const controller = new AbortController();
    const options = { passive: true, signal: controller.signal };
    element.addEventListener('scroll', onScroll, options);
    element.addEventListener('wheel', onWheel, options);
    element.addEventListener('click', onClick, options);
    resizeObserver.observe(element);
    resizeObserver.observe(element.firstElementChild);
    return () => {
      controller.abort();
      resizeObserver.disconnect();
    };
  }, [scroller, setAutoScroll, resumeIfAtEnd]);

  useLayoutEffect(() => {
    if (isAutoScrolling) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [isAutoScrolling, scroller]);

  return { isAutoScrolling, setAutoScroll, resumeIfAtEnd };
}
