// The baseline for streaming: re-renders the complete Markdown text on each update.
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';

const root = createRoot(document.querySelector('p'));
window.show = (text) => {
  root.render(createElement(Markdown, { remarkPlugins: [remarkGfm] }, text));
  scrollTo(0, document.body.scrollHeight);
};
