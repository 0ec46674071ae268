// Creates a commit with a given author and date.

export function commitFilesAsAuthor(
  sandbox,
  subject,
  files,
  { author = 'maker <maker@example.invalid>', day = 0 } = {},
) {
  sandbox.write(files);
  sandbox.git('add', '--all');
  const date = new Date(Date.UTC(2020, 0, 1 + day)).toISOString();
  const args = ['commit', '--quiet', '--allow-empty-message', '--message', subject, '--author', author];
  const { status, stderr } = sandbox.run('git', args, { env: { GIT_COMMITTER_DATE: date } });
  if (status !== 0) throw new Error(stderr);
  return sandbox.git('rev-parse', 'HEAD');
}
