import { createImportError } from './context.ts';

const INSTALL_LINK =
  /^(?:satchel:\/\/add-server|cursor:\/\/[^/]+\/mcp\/install|lmstudio:\/\/add_mcp|vscode(?:-insiders)?:(?:\/\/)?mcp\/install|https:\/\/(?:www\.)?(?:cursor\.com|lmstudio\.ai)\/(?:\w\w\/)?install-mcp|https:\/\/(?:insiders\.)?vscode\.dev\/redirect\/mcp\/install)\/?(?:\?(.*))?$/is;

export interface LinkContent {
  name?: string;
  /** A command line, a URL or JSON. */
  text: string;
  inputs?: string;
}

function decodeComponent(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw createImportError('The link is damaged: it has a % that starts no character.');
  }
}

/** Unwraps an install link of Satchel, Cursor, LM Studio or VS Code. Returns undefined for other text. */
export function unwrapLink(link: string): LinkContent | undefined {
  const [isLink, query = ''] = INSTALL_LINK.exec(link) ?? [];
  if (!isLink) return undefined;
  if (/^(\{|%7B)/i.test(query)) return { text: decodeComponent(query) };

  const parameters = new URLSearchParams(query);
  const name = parameters.get('name') ?? undefined;
  const server = parameters.get('server');
  if (server) return { name, text: server };
  const config = parameters.get('config')?.trim();
  if (!config) throw createImportError('The link holds no server.');
  if (config.startsWith('{')) return { name, text: config, inputs: parameters.get('inputs') ?? '' };

  // Links often leave the + of base64 unescaped, which a query reads as a space.
  const decoded = Buffer.from(config.replaceAll(' ', '+'), 'base64').toString().trim();
  const text = /^%7B/i.test(decoded) ? decodeComponent(decoded) : decoded;
  if (!text.startsWith('{'))
    throw createImportError('The link is damaged: its config is not JSON.');
  return { name, text };
}
