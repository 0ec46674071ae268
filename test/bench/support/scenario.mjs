// A scenario that uses every command. `runQuery` is for repeatable commands, and `runMutation` for the others. Both
// take a label (the command, then an optional remark or flag), the positional arguments in order, and the options.
import { commitAllFiles, writeFiles } from './machine.mjs';
import { editBody } from './targets.mjs';

export const UNTIMED = {
  mcp: 'it runs until its client disconnects, and the MCP columns time its requests',
};

const DECISION = '## Context\n\nIt is central.\n\n## Decision\n\nKeep it.\n\n## Consequences\n\nNone.\n';
const reason = 'Benchmark';

async function runRecordCommands({ runQuery, runMutation }, { root, symbol, file }) {
  const createDecision = (title) =>
    runMutation('canon new', { type: 'decision', title }, { governs: [file], body: DECISION });
  const [first, second] = [await createDecision('Keep the core stable'), await createDecision('Keep the core small')];
  await runMutation('canon accept', { record: first.id });
  await runMutation('canon supersede', { record: first.id }, { by: second.id });
  writeFiles(root, { 'bench/spec.md': `# Cache the core\n\n${DECISION}` });
  await runMutation('canon import', { source: 'bench/spec.md' });
  await runQuery('canon list');
  await runQuery('canon show', { record: second.id });
  await runQuery('canon related', { record: second.id });

  const addMemory = (title) => runMutation('memory add', { title }, { about: [symbol], body: `${title}.` });
  const [old, replacement, obsolete] = [
    await addMemory('It is slow'),
    await addMemory('Batch its calls'),
    await addMemory('Never empty'),
  ];
  await runMutation('memory confirm', { record: replacement.id });
  await runMutation('memory supersede', { record: old.id }, { by: replacement.id });
  await runMutation('memory retire', { record: obsolete.id }, { reason });
  await runQuery('memory list');
  await runQuery('memory show', { record: replacement.id });

  const page = await runMutation('wiki new', { title: 'How the core works' }, { about: [file], body: 'In one pass.' });
  await runQuery('wiki list');
  await runQuery('wiki show', { page: page.path });
}

async function pinResults({ runMutation }, { root, file, line }) {
  const message = { ruleId: 'no-magic', severity: 1, message: 'A magic number.', line };
  writeFiles(root, {
    'bench/lcov.info': `SF:${file}\nDA:${line},1\nend_of_record\n`,
    'bench/eslint.json': JSON.stringify([{ filePath: file, messages: [message] }]),
  });
  await runMutation('pin coverage', { files: ['bench/lcov.info'] });
  await runMutation('pin report', { files: ['bench/eslint.json'] });
}

async function runCodeQueries({ runQuery }, { symbol, name, file, directory, centralFile, otherFile, task }) {
  await runQuery('context', { task });
  await runQuery('search', { query: [name, 'error'] });
  await runQuery('map');
  await runQuery('outline', { target: file });
  await runQuery('symbols', { query: name });
  for (const command of ['why', 'source', 'definition', 'callers', 'callees'])
    await runQuery(command, { target: symbol });
  await runQuery('deps', { target: centralFile });
  await runQuery('path', { from: otherFile, to: centralFile });
  for (const subcommand of ['cycles', 'hubs', 'communities', 'orphans', 'dead']) await runQuery(`graph ${subcommand}`);
  for (const command of ['impact', 'tests']) {
    await runQuery(command, { targets: [symbol] });
    await runQuery(`${command} (file)`, { targets: [centralFile] });
  }
  await runQuery('health');
  await runQuery('health (file)', { target: file });
  await runQuery('owners', { path: directory });
  for (const command of ['trend', 'hotspots', 'scan', 'gate', 'doctor', 'dash']) await runQuery(command);
  for (const what of ['calls', 'dot']) await runQuery(`export (${what})`, { what });
}

async function runPlanningCommands({ runQuery, runMutation }, { file }) {
  const criterion = ['It reads well'];
  const createTask = (title, extraOptions) =>
    runMutation('task new', { title }, { scope: [file], criterion, ...extraOptions });
  const { id } = await createTask('Fix the core', { check: ['git --version'] });
  const [debt, draftTask] = [await createTask('Refactor the core', { kind: 'debt' }), await createTask('Rewrite it')];
  await runMutation('task plan', {}, { body: '- [ ] Measure\n- [ ] Improve\n', check: ['git --version'] });
  await runMutation('task amend', { id: draftTask.id }, { criterion: ['It is fast'] });
  await runMutation('task block', { id: draftTask.id }, { reason });
  await runMutation('task unblock', { id: draftTask.id });
  await runMutation('task cancel', { id: draftTask.id }, { reason });
  await runMutation('task reopen', { id: draftTask.id }, { reason });
  await runMutation('task promote', { id: draftTask.id });
  await runMutation('task defer', { id: debt.id }, { reason });
  await runQuery('task list');
  await runQuery('task next');
  await runQuery('task show', { id });
  await runQuery('task show --pack', { id }, { pack: true });
  return id;
}

async function runTaskCommands({ runQuery, runMutation }, targets, id) {
  await runMutation('task start', { id }, { by: 'author' });
  editBody(targets.root, targets);
  await runMutation('build (edit)');
  for (const command of ['impact', 'tests', 'health', 'gate'])
    await runQuery(`${command} --changed`, {}, { changed: true });
  await runQuery('diff');
  await runQuery('hook agent (start)', { moment: 'start' });
  await runQuery('hook agent (stop)', { moment: 'stop' });
  await runQuery('run', { command: ['git', '--version'] });
  const review = await runMutation('review new', { title: 'Review the core fix' }, { by: 'reviewer' });
  await runMutation('review add', { id: review.id, text: 'Name the number.' }, { at: targets.symbol });
  await runMutation('review resolve', { id: review.id, finding: '1' });
  await runQuery('review list');
  await runQuery('review show', { id: review.id });
  await runMutation('review close', { id: review.id }, { pass: true });
  await runMutation('task verify', { id });
  await runMutation('task review', { id }, { pass: true, by: 'reviewer' });
  await runMutation('task done', { id });
}

export async function runScenario(steps, targets) {
  const { runQuery, runMutation } = steps;
  await runMutation('init', {}, { yes: true });
  await runRecordCommands(steps, targets);
  await pinResults(steps, targets);
  const task = await runPlanningCommands(steps, targets);
  await runMutation('build (records)');
  commitAllFiles(targets.root);
  await runQuery('build');
  await runQuery('build --check', {}, { check: true });
  await runCodeQueries(steps, targets);
  await runTaskCommands(steps, targets, task);
  await runQuery('hook git', { hook: 'pre-commit' });
  await runMutation('gate baseline');
  await runMutation('install agents', { agents: ['claude'] });
  await runMutation('install hooks');
  await runMutation('install ci', { package: 'https://example.invalid/ctx.tgz' });
  await runMutation('uninstall');
}
