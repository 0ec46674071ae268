// A small project shared by the graph query tests.
export const SHOP_FILES = {
  'package.json': '{ "private": true, "devDependencies": { "vitest": "1" } }',
  'src/pay/retry.ts': `
    /** Retries a charge. */
    import { sleep } from '../time/clock';

    /** Runs work until it succeeds. */
    export function retry(work: () => void, limit: number) {
      function attempt() {
        work();
      }
      attempt();
      sleep(limit);
      console.log('done');
    }
  `,
  'src/pay/gateway.ts': `
    import { retry } from './retry';
    export interface Gateway {
      charge(cents: number): void;
    }
    export class Card implements Gateway {
      charge(cents: number) {
        retry(() => {}, cents);
      }
    }
    export class Cash implements Gateway {
      charge(cents: number) {}
    }
  `,
  'src/ui/checkout.ts': `
    import { Card, type Gateway } from '../pay/gateway';
    export function checkout(gateway: Gateway) {
      gateway.charge(1);
    }
    export function payByCard() {
      new Card().charge(2);
    }
    export function page() {
      payByCard();
    }
  `,
  'src/time/clock.ts': `
    export function sleep(ms: number) {}
  `,
  'test/retry.test.ts': `
    import { it } from 'vitest';
    import { retry } from '../src/pay/retry';
    it('retries', () => retry(() => {}, 1));
  `,
  'test/clock.test.ts': `
    import { it } from 'vitest';
    import { sleep } from '../src/time/clock';
    it('sleeps', () => sleep(1));
  `,
  'README.md': 'Call retry for flaky work, not autoretry.\n',
};

export const listIds = (locations) => locations.map(({ id }) => id);
