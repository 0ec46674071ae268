// Runs library calls on behalf of the parent process, so that each cold call can use a new process.
import { openProject } from '../../../dist/index.js';

const project = openProject(process.cwd());

process.on('message', ({ method, request, returnsResult }) => {
  project[method](request).then(
    (result) => process.send({ result: returnsResult ? result : undefined }),
    (error) => process.send({ error: error.stack }),
  );
});
process.send({});
