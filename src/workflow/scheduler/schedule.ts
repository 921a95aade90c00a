interface Schedule<Item> {
  readonly workers: number;
  /** Hands out an item that may start beside those under way. It is asked again whenever one has ended. */
  readonly next: (running: readonly Item[]) => Promise<Item | undefined>;
  readonly work: (item: Item) => Promise<void>;
  /** Waits a while and looks for more items. It is called over and over, until it gives false. */
  readonly poll?: () => Promise<boolean>;
  /** Called with the first error. Nothing starts after it, and work under way is awaited. */
  readonly onError: (error: unknown) => void;
}

/** Works through items, several at a time, each as soon as it may start. */
export async function schedule<Item>({ workers, next, work, poll, onError }: Schedule<Item>): Promise<void> {
  const running = new Set<Item>();
  let failed = false;
  let polling = poll !== undefined;
  let wake = (): void => undefined;
  const fail = (error: unknown): undefined => {
    if (!failed) onError(error);
    failed = true;
  };
  const keepPolling = async (): Promise<void> => {
    while (!failed && (await poll?.().catch(fail))) wake();
    polling = false;
    wake();
  };

  if (polling) void keepPolling();
  for (;;) {
    // Made before `next` is asked, so that an item which ends meanwhile is not missed.
    let hasNews = false;
    const news = new Promise<void>((resolve) => {
      wake = () => {
        hasNews = true;
        resolve();
      };
    });
    while (!failed && running.size < workers) {
      const item = await next([...running]).catch(fail);
      if (item === undefined) break;
      running.add(item);
      void work(item)
        .catch(fail)
        .finally(() => {
          running.delete(item);
          wake();
        });
    }
    if (running.size === 0 && !polling && !hasNews) return;
    await news;
  }
}
