/** Runs secretlint's recommended rules, which detect vendor token formats. */
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretMatch } from './match.js';

/**
 * Matches the ids of disabled rules. The URL rules would redact more than the password, and the comment filter would
 * let a text disable its own scan.
 */
const DISABLED_RULES = /basicauth|database-connection-string|filter-comments/;

interface SecretlintReport {
  range: [number, number];
  /** The message parameters of the rule, which include the secret. */
  message: Record<string, string>;
}

/**
 * The subset of secretlint's rule interface that the recommended rules use. secretlint's engine adds only profiling and
 * file handling.
 */
interface SecretlintRule {
  meta: { id: string };
  create(context: object, options: object): { file?(source: object): void };
}

export function findVendorSecrets(content: string): SecretMatch[] {
  const secrets: SecretMatch[] = [];
  for (const rule of (rules as unknown as SecretlintRule[]).filter(({ meta }) => !DISABLED_RULES.test(meta.id))) {
    const vendor = rule.meta.id.replace(/^.*-rule-/, '');
    const recordSecret = ({ range, message }: SecretlintReport) => {
      // Some rules report a range that starts at the name of the setting.
      const value = Object.values(message)[0]!;
      const start = content.indexOf(value, range[0]);
      secrets.push({
        kind: vendor === 'privatekey' ? 'private key' : `${vendor} credential`,
        start,
        end: start + value.length,
      });
    };
    const createTranslator = () => (_: string, values: object) => values;
    rule.create({ report: recordSecret, createTranslator }, {}).file?.({ content, filePath: 'text', ext: '' });
  }
  return secrets;
}
