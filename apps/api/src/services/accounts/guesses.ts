import { counted } from '#grading';
import { Allowance } from '../allowance.ts';

const WINDOW_SECONDS = 900;

const refusal = (seconds: number) =>
  `Too many wrong passwords. Try again in ${counted(Math.ceil(seconds / 60), 'minute')}.`;

/**
 * Limits wrong passwords. The tightest limit is on one account from one address, so that whoever
 * guesses does not at once lock the owner out.
 */
export class Guesses {
  private readonly byBoth = new Allowance(10, WINDOW_SECONDS, refusal);
  private readonly byAccount = new Allowance(50, WINDOW_SECONDS, refusal);
  private readonly byAddress = new Allowance(100, WINDOW_SECONDS, refusal);

  /** A try counts from its start, so that many at once do not all get through. */
  async attempt<Result>(
    account: string,
    address: string,
    check: () => Promise<Result>,
  ): Promise<Result> {
    const counts = [
      [this.byBoth, `${address} ${account}`],
      [this.byAddress, address],
      [this.byAccount, account],
    ] as const;
    for (const [allowance, key] of counts) await allowance.spend(key);
    const result = await check();
    for (const [allowance, key] of counts) await allowance.refund(key);
    return result;
  }
}
