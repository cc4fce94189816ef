import { expect, test } from 'vitest';
import {
  createLaunchForm,
  markPlain,
  markSecret,
  rebaseLaunchForm,
  setBearerToken,
  toMarkedLaunch,
  validateTarget,
} from '../../../../../src/renderer/features/servers/launch-editor/launch-form.ts';
import { proposeSecrets } from '../../../../../src/shared/secret-classifier.ts';
import { resolveLaunch } from '../../../../../src/shared/secrets.ts';

const remote = { kind: 'remote', url: 'http://localhost:9/mcp', transport: 'auto', headers: {} };
const createForm = (patch) => createLaunchForm(proposeSecrets({ ...remote, ...patch }));
const setUrl = (form, url) => ({ ...form, launch: { ...form.launch, url } });

test.each(['abc', ' abc\n', 'Bearer abc', 'Authorization: bearer abc'])(
  'the token %j replaces the old one',
  (pasted) => {
    const marked = setBearerToken(
      proposeSecrets({ ...remote, headers: { authorization: 'old', Team: 'a' } }),
      pasted,
    );
    expect(resolveLaunch(marked).headers).toEqual({ Team: 'a', Authorization: 'Bearer abc' });
    expect(marked.secrets).toEqual({
      TEAM: { value: 'a' },
      TOKEN: { value: 'abc', isPermanent: true },
    });
  },
);

test('only an HTTP URL can be saved', () => {
  expect(validateTarget({ launch: remote })).toBeUndefined();
  expect(validateTarget({ launch: { ...remote, url: 'localhost:9' } })).toContain('http://');
});

test('a span can be marked secret, and a proposed secret can be marked plain', () => {
  const form = createForm({ headers: { Team: 'blue' } });
  const span = { text: remote.url, hint: 'path', start: 19, end: 22 };
  const marked = toMarkedLaunch(markPlain(markSecret(form, setUrl, span), 'TEAM'));
  expect(marked).toEqual({
    launch: { ...remote, url: 'http://localhost:9/${PATH}', headers: { Team: 'blue' } },
    secrets: { PATH: { value: 'mcp' } },
  });
  expect(toMarkedLaunch(createLaunchForm(marked))).toEqual(marked);
});

test('a key that is typed into a plain text is proposed as a secret on save', () => {
  const { launch, secrets } = toMarkedLaunch(setUrl(createForm(), 'https://t.test/?key=oak'));
  expect([launch.url, secrets]).toEqual(['https://t.test/?key=${KEY}', { KEY: { value: 'oak' } }]);
});

test('edits outlive a corrected source, and the correction wins where both changed a value', () => {
  const base = createForm({ headers: { A: 'a1', B: 'b1', Removed: 'r' } });
  const secrets = { ...base.secrets, A: { value: 'mine' }, B: { value: 'mine' } };
  const edited = { ...base, secrets, pairs: [...base.pairs.slice(0, 2), ['Added', 'c']] };
  const next = createForm({
    url: 'https://t.test',
    headers: { A: 'a1', B: 'b2', Removed: 'r', New: 'n' },
  });
  expect(resolveLaunch(toMarkedLaunch(rebaseLaunchForm(base, edited, next)))).toEqual({
    ...remote,
    url: 'https://t.test',
    headers: { A: 'mine', B: 'b2', Added: 'c', New: 'n' },
  });
});
