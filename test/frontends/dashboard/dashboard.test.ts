import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';
import { createSandbox } from '../../support/sandbox.js';
import { launchChromium } from './browser.js';

const MARKUP = '</script><script>document.title = "ran"</script><img src=x onerror=alert(1)>';
const VIEWS = ['Overview', 'Map', 'Health', 'Hotspots', 'Canon', 'Memory', 'Tasks'];

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens the project's dashboard. The test fails on any page error, console message or request for another URL. */
async function openDashboard(sandbox) {
  const { url } = await sandbox.project.dash();
  const page = await browser.newPage({ offline: true, colorScheme: 'light' });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  page.on('console', (message) => errors.push(message.text()));
  page.on('request', (request) => request.url() === url || errors.push(request.url()));
  onTestFinished(() => expect(errors).toEqual([]));
  await page.goto(url);
  const waitForHeading = (name) => page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
  async function showView(view) {
    await page.keyboard.press(String(VIEWS.indexOf(view) + 1));
    await waitForHeading(view);
    return page.locator('main').innerText();
  }
  return { page, showView, waitForHeading };
}

test('every view renders the project and is keyboard accessible', async () => {
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/old.md`]: createDecision('', 'Waits are fixed'),
    [`${CANON_DIRECTORY}/new.md`]: createDecision(
      'supersedes: [old]\ngoverns: [src/pay/**]',
      'Waits double',
      'Use a **factor** of two.',
    ),
  });
  await sandbox.project.memoryAdd({ title: 'Zero hangs', about: ['src/pay/retry.ts#retry'], body: 'Check it.' });
  sandbox.edit('src/pay/retry.ts', 'next(limit)', 'next(limit + 1)');
  const { id } = await sandbox.project.taskNew({ title: 'Add jitter' });
  await sandbox.project.taskBlock({ id, reason: 'No clock' });
  sandbox.commit();
  const { page, showView, waitForHeading } = await openDashboard(sandbox);
  expect(sandbox.git('status', '--porcelain')).toBe('');

  expect(await showView('Overview')).toMatch(
    /governs 33% of files.*Outdated: src\/pay\/retry.ts#retry.*Blocked: No clock/s,
  );
  expect(await showView('Hotspots')).toMatch(/1\s+retry\.ts/);
  expect(await showView('Canon')).toMatch(/Waits double.*factor of two.*replaces\s+Waits are fixed\s+superseded/s);
  expect(await showView('Memory')).toMatch(/Zero hangs.*Outdated/s);
  await showView('Tasks');
  expect(await page.getByRole('region', { name: 'Blocked' }).innerText()).toContain('Add jitter');
  await showView('Health');
  expect(await page.locator('.treemap a[title^="src/pay/retry.ts: 100"]').count()).toBe(1);

  await showView('Map');
  const [ui, pay] = ['ui/', 'pay/'].map((hasText) => page.locator('.box', { hasText }));
  expect((await ui.boundingBox()).y).toBeLessThan((await pay.boundingBox()).y);
  await ui.focus();
  await expect.poll(() => page.locator('aside').innerText()).toMatch(/^ui\/.*Uses\s+pay\/\s+1/s);
  await page.keyboard.press('Enter');
  await page.locator('.box', { hasText: 'page.ts' }).waitFor();

  await page.keyboard.press('/');
  await page.keyboard.type('retrypolicy next');
  await page.keyboard.press('Enter');
  await page.locator('main a:focus', { hasText: 'RetryPolicy.next' }).waitFor();
  await page.getByText('1 result.').waitFor();
  await page.keyboard.press('Enter');
  await waitForHeading('retry.ts');
  expect(await page.locator('main').innerText()).toMatch(/Waits double.*Used by 1\s+page\.ts/s);
  await page.goBack();
  await waitForHeading('Search');

  const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const lightBackground = await getBackgroundColor();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await getBackgroundColor()).not.toBe(lightBackground);
  await page.getByRole('button', { name: /light and dark/ }).press('Enter');
  expect(await getBackgroundColor()).toBe(lightBackground);
});

test('user text is escaped, and secrets are redacted', async () => {
  const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
  const body = `${MARKUP}\n\n![chart](chart.png) [here](javascript:alert(1)) ${token}`;
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/markup.md`]: createDecision('', MARKUP.replaceAll('<', '\\<'), body),
  });
  const { page, showView, waitForHeading } = await openDashboard(sandbox);
  expect(await showView('Canon')).toContain(MARKUP);
  await page.locator('.record').click();
  await waitForHeading(MARKUP);
  expect(await page.locator('article').innerText()).toContain(MARKUP);
  expect(await page.locator('main :is(script, img), article a').count()).toBe(0);
  expect(await page.title()).not.toBe('ran');
  expect(sandbox.read('.metaproject/cache/dashboard.html')).not.toContain(token);
});

test('an empty directory renders every view, with unknown scores', async () => {
  const { showView } = await openDashboard(createSandbox({}, { git: false }));
  for (const view of VIEWS) expect(await showView(view)).not.toMatch(/NaN|undefined/);
  expect(await showView('Overview')).toMatch(/Maintainability\s+unknown/);
});

test('--out overwrites an existing dashboard, but no other file', async () => {
  const sandbox = createShopProject({ 'index.html': '<p>Mine</p>' });
  await sandbox.project.dash({ out: 'site/ctx.html' });
  sandbox.write({ 'src/added.ts': 'export const added = 1;\n' });
  await sandbox.project.dash({ out: 'site/ctx.html' });
  expect(sandbox.read('site/ctx.html')).toContain('src/added.ts');
  await expect(sandbox.project.dash({ out: 'index.html' })).rejects.toThrow('not a dashboard');
  expect(sandbox.read('index.html')).toBe('<p>Mine</p>');
});
