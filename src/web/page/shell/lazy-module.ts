import { useEffect } from 'preact/hooks';
import { createStore, useStore } from './store.js';

/** Makes a hook for code that only some pages need. It gives neither module nor error while the code loads. */
export function lazyModule<Module>(load: () => Promise<Module>): () => { module?: Module; error?: Error } {
  const loaded = createStore<{ module?: Module; error?: Error }>({});
  return () => {
    useEffect(() => {
      if (loaded.get().module) return;
      load().then(
        (module) => loaded.set({ module }),
        (error: Error) => loaded.set({ error }),
      );
    }, []);
    return useStore(loaded);
  };
}
