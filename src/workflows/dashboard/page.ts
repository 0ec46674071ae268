/**
 * Renders the dashboard as one HTML file. Its Content Security Policy allows only its inline script, and no network
 * requests.
 */
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import renderTemplate from '../../../templates/dashboard.html.hbs';
import { getDistPath } from '../../platform/runtime/assets.js';
import type { DashboardData } from './model.js';

export function renderDashboardPage(data: DashboardData): string {
  const script = readFileSync(getDistPath('dashboard/main.js'), 'utf8');
  return renderTemplate({
    script,
    scriptHash: hash('sha256', script, 'base64'),
    style: readFileSync(getDistPath('dashboard/main.css'), 'utf8'),
    // Escaping `<` prevents the data from closing its `<script>` element.
    data: JSON.stringify(data).replaceAll('<', '\\u003c'),
  });
}
