export interface Running {
  close(): Promise<void>;
}

/** What `start` opens is closed in the reverse order: by `close`, or at once if it fails. */
export async function starting<Started extends object>(
  start: (onClose: (step: () => Promise<unknown>) => void) => Promise<Started>,
): Promise<Started & Running> {
  const steps: (() => Promise<unknown>)[] = [];
  const closeAll = async () => {
    for (const step of steps.reverse()) await step();
  };
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= closeAll();
    return closing;
  };
  try {
    return { ...(await start((step) => steps.push(step))), close };
  } catch (error) {
    await close();
    throw error;
  }
}
