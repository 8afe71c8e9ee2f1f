import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { UserError } from '#grading';

export class RateLimited extends UserError {
  readonly retryAfterSeconds: number;

  constructor(message: string, retryAfterSeconds: number) {
    super(message, 'RATE_LIMITED');
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** So many uses for each key in a span of time. */
export class Allowance {
  private readonly limiter: RateLimiterMemory;
  private readonly refusal: (waitSeconds: number) => string;

  constructor(uses: number, seconds: number, refusal: (waitSeconds: number) => string) {
    this.limiter = new RateLimiterMemory({ points: uses, duration: seconds });
    this.refusal = refusal;
  }

  async spend(key: string): Promise<void> {
    await this.limiter.consume(key).catch((state: unknown) => {
      if (!(state instanceof RateLimiterRes)) throw state;
      const seconds = Math.ceil(state.msBeforeNext / 1000);
      throw new RateLimited(this.refusal(seconds), seconds);
    });
  }

  async refund(key: string): Promise<void> {
    await this.limiter.reward(key);
  }
}
