/** Selects the commands that are exposed to MCP clients. */
import type { Command, CommandEffect } from '../../commands/command.js';
import { COMMAND_NAMES, loadCommand } from '../../commands/registry.js';

export type ExposedCommands = Map<string, Command>;

/**
 * Returns the allowed commands that have `effect`, directly or through a parameter. Parameters whose effect is not in
 * `allowedEffects` are removed.
 */
export async function loadExposedCommands(
  effect: CommandEffect,
  allowedEffects: CommandEffect[],
): Promise<ExposedCommands> {
  const commands: ExposedCommands = new Map();
  for (const name of COMMAND_NAMES) {
    const command = await loadCommand(name);
    const parameters = Object.entries(command.parameters).filter(([, { effect }]) =>
      allowedEffects.includes(effect ?? 'read'),
    );
    const effects = [command.effect, ...parameters.map(([, parameter]) => parameter.effect)];
    if (allowedEffects.includes(command.effect) && effects.includes(effect)) {
      commands.set(name, { ...command, parameters: Object.fromEntries(parameters) });
    }
  }
  return commands;
}
