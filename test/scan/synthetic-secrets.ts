// Synthetic secrets, assembled at run time so that secret scanners report no findings in this repository.
import { createHash } from 'node:crypto';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const DIGITS = '0123456789';
const HEX = `${DIGITS}abcdef`;

/** In each entry, `text` is the secret in context, and `value` is the part that redaction must remove. */
export function generateSecrets(seed = 0) {
  let drawCount = 0;
  const generateRandom = (length, alphabet = LOWER + UPPER + DIGITS) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${drawCount++}`).digest();
    return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
  };
  const createSecret = (prefix, value, suffix = '') => ({ text: prefix + value + suffix, value });
  const encodeBase64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64');
  const formatPemBoundary = (word, type) => `-----${word} ${type} ${'PRIVATE'} KEY-----`;
  const createPemSecret = (type, start) =>
    createSecret(
      `${formatPemBoundary('BEGIN', type)}\n${start}${generateRandom(60)}\n`,
      generateRandom(64),
      `\n${generateRandom(24)}\n${formatPemBoundary('END', type)}`,
    );
  return {
    github: createSecret('ghp_', generateRandom(36)),
    githubFineGrained: createSecret('github_pat_', `${generateRandom(22)}_${generateRandom(59)}`),
    gitlab: createSecret('glpat-', `${generateRandom(9)}-_${generateRandom(9)}`),
    npm: createSecret('npm_', generateRandom(36)),
    pypi: createSecret('pypi-AgE', generateRandom(80)),
    docker: createSecret('dckr_pat_', generateRandom(27)),
    awsKeyId: createSecret('AKIA', generateRandom(16, `${UPPER}234567`)),
    awsSecret: createSecret('aws_secret_access_key = ', generateRandom(40)),
    azure: createSecret('AccountName=store;AccountKey=', generateRandom(86), '==;'),
    google: createSecret('AIza', generateRandom(35)),
    googleClient: createSecret('GOCSPX-', generateRandom(28)),
    digitalOcean: createSecret('dop_v1_', generateRandom(64, HEX)),
    slack: createSecret(`xoxb-${generateRandom(11, DIGITS)}-${generateRandom(12, DIGITS)}-`, generateRandom(24)),
    slackHook: createSecret(
      `https://hooks.slack.com/services/T${generateRandom(8, UPPER)}/B${generateRandom(8, UPPER)}/`,
      generateRandom(24),
    ),
    discordHook: createSecret(`https://discord.com/api/webhooks/${generateRandom(18, DIGITS)}/`, generateRandom(68)),
    stripe: createSecret('sk_live_', generateRandom(24)),
    sendgrid: createSecret('SG.', `${generateRandom(22)}.${generateRandom(43)}`),
    shopify: createSecret('shpat_', generateRandom(32, HEX)),
    openai: createSecret(`sk-${generateRandom(20)}T3BlbkFJ`, generateRandom(20)),
    anthropic: createSecret('sk-ant-api03-', generateRandom(93), 'AA'),
    groq: createSecret('gsk_', generateRandom(52)),
    huggingFace: createSecret('hf_', generateRandom(34, LOWER + UPPER)),
    linear: createSecret('lin_api_', generateRandom(40)),
    notion: createSecret(`ntn_${generateRandom(11, DIGITS)}`, generateRandom(35)),
    grafana: createSecret('glsa_', generateRandom(32), `_${generateRandom(8, HEX)}`),
    onePassword: createSecret('ops_', encodeBase64({ k: generateRandom(101) })),
    vault: createSecret('hvs.', generateRandom(95)),
    vercel: createSecret('vcp_', generateRandom(24)),
    databricks: createSecret('dapi', generateRandom(32, HEX)),
    figma: createSecret('figd_', generateRandom(40)),
    atlassian: createSecret('ATATT3', generateRandom(180)),
    webToken: createSecret(`eyJ${generateRandom(30)}.eyJ${generateRandom(60)}.`, generateRandom(43)),
    rsaKey: createPemSecret('RSA', 'MIIE'),
    ellipticKey: createPemSecret('EC', 'MHcC'),
    encryptedKey: createPemSecret('ENCRYPTED', 'MIIF'),
    postgres: createSecret('postgres://shop:', generateRandom(14), '@db.acme.io:5432/shop'),
    redis: createSecret('redis://:', generateRandom(20), '@cache:6379'),
    weakPassword: createSecret('https://deploy:', `winter${generateRandom(4, DIGITS)}`, '@git.acme.io/shop.git'),
    bearer: createSecret('curl -H "Authorization: Bearer ', generateRandom(40), '"'),
    userOption: createSecret('curl -u deploy:', generateRandom(20), ' https://ci.example'),
    environment: createSecret('export BILLING_API_KEY=', generateRandom(32, HEX)),
    json: createSecret('{ "client_secret": "', generateRandom(32), '" }'),
    yaml: createSecret('  password: ', generateRandom(20)),
    prose: createSecret('The staging password is ', generateRandom(16), ', for now.'),
  };
}
