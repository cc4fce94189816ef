import { AppError } from '../../../shared/errors.ts';
import type { Runtime } from '../../../shared/servers.ts';

export interface Download {
  url: string;
  sha256: string;
}

interface Release {
  baseUrl: string;
  /** The SHA-256 and the file name, by platform and architecture. */
  files: Record<string, string>;
}

export const RUNTIME_NAMES = { node: 'Node.js', uv: 'uv' };

// The checksums are from the Node.js release announcement and from Astral's setup-uv action.
const RELEASES: Record<Runtime, Release> = {
  node: {
    baseUrl: 'https://nodejs.org/dist/v26.13.1',
    files: {
      'darwin-arm64':
        'aec2514ea1ceb2ba52455e9ec65986f6749a06dd759e5db2a72e6889668c9735 node-v26.13.1-darwin-arm64.tar.gz',
      'darwin-x64':
        '82bb96078a24ca50b9c9a38f2379e6be6d87171fcd400fc14c8934b3bce96e2f node-v26.13.1-darwin-x64.tar.gz',
      'linux-arm64':
        '80a330b35415382878df18d41afbd106ea89bfb3be0087d6608e289a14c5cc7d node-v26.13.1-linux-arm64.tar.gz',
      'linux-x64':
        '518674de2b621728a5e4486f5fb3b7d2900bb3cc4aa97969edaa463db99f9778 node-v26.13.1-linux-x64.tar.gz',
      'win32-arm64':
        '181ebe431b90787113a9e4fc80d38ce86d37888a353a0386de44d2872e48cb97 node-v26.13.1-win-arm64.zip',
      'win32-x64':
        'e2edda75bfb089654705cf65a13b58933bfd5f57148e8ebda916f58a2474f1f7 node-v26.13.1-win-x64.zip',
    },
  },
  uv: {
    baseUrl: 'https://github.com/astral-sh/uv/releases/download/0.12.5',
    files: {
      'darwin-arm64':
        '5bb0e5fe008a773c3dbcb97ff79cd89e1241464fe9d2f986d52ad8f1b037bd62 uv-aarch64-apple-darwin.tar.gz',
      'darwin-x64':
        'b3b2137477cf96c9686ebfb71524614cec780c673fd73e59bce099aef02e70e8 uv-x86_64-apple-darwin.tar.gz',
      'linux-arm64':
        '9bf43b4d1a07665bf64d4c4e710930b382321a785e0eb10aac07f46471f86a31 uv-aarch64-unknown-linux-gnu.tar.gz',
      'linux-x64':
        '68a509da24b06b4223a1c0175fb5eb5bc79342b76cbeff0cfe51ac3f5b17b6b2 uv-x86_64-unknown-linux-gnu.tar.gz',
      'win32-arm64':
        '724279317fee6e5fa8ad1908e4eba2bbe764ef1ece5b3f4597927b62b1fe562a uv-aarch64-pc-windows-msvc.zip',
      'win32-x64':
        '4c4d49d8738847d9b71ba319e49a5688c93eac0fe6204b1df24e98528dddf39a uv-x86_64-pc-windows-msvc.zip',
    },
  },
};

/**
 * `target` is `PLATFORM-ARCH`, such as `darwin-arm64`. `mirror` has all the files in one directory.
 */
export function getPinnedDownload(runtime: Runtime, target: string, mirror?: string): Download {
  const { baseUrl, files } = RELEASES[runtime];
  const [sha256, file] = files[target]?.split(' ') ?? [];
  if (!sha256) {
    const message = `Satchel has no download of ${RUNTIME_NAMES[runtime]} for ${target}. Install it yourself.`;
    throw new AppError({ code: 'no-download', message });
  }
  return { url: `${(mirror || baseUrl).replace(/\/$/, '')}/${file}`, sha256 };
}
