/** Converts JSON Schema validation errors to diagnostics. */

import type { ErrorObject, ValidateFunction } from 'ajv';
import type { Diagnostic } from '../util/errors.js';
import { suggestSimilarNames } from '../util/suggestions.js';

interface SchemaDiagnostic extends Diagnostic {
  /** The key path of the invalid value. */
  path: (string | number)[];
  remedy: string;
}

function describeSchemaError({ instancePath, keyword, params, message, parentSchema }: ErrorObject): SchemaDiagnostic {
  const keys = instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const path = keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  if (keyword === 'additionalProperties') {
    const knownKeys = Object.keys(parentSchema?.properties ?? {});
    const [suggestion] = suggestSimilarNames(params.additionalProperty, knownKeys);
    return {
      path: [...path, params.additionalProperty],
      message: `"${[...keys, params.additionalProperty].join('.')}" is not a known key.`,
      remedy: suggestion ? `Did you mean "${suggestion}"?` : `Remove it, or use one of: ${knownKeys.join(', ')}.`,
    };
  }
  const subject = keys.length > 0 ? `"${keys.join('.')}"` : 'The top level';
  const enumHint = keyword === 'enum' && `Use one of: ${params.allowedValues.join(', ')}.`;
  return {
    path,
    message: `${subject} ${message}.`,
    remedy: enumHint || parentSchema?.description || 'Correct the value.',
  };
}

/** Validates `value`, filling in the schema's defaults. */
export function validateAgainstSchema(validate: ValidateFunction, value: unknown): SchemaDiagnostic[] {
  return validate(value) ? [] : validate.errors!.map(describeSchemaError);
}
