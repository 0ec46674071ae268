// Launches Chromium from $CHROMIUM, else from PATH, else Playwright's bundled build.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const candidatePaths = process.env.PATH.split(delimiter).map((directory) => join(directory, 'chromium'));
  return chromium.launch({ executablePath: process.env.CHROMIUM || candidatePaths.find(existsSync) });
}
