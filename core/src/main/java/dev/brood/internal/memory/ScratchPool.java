package dev.brood.internal.memory;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Working space that batch calls borrow. There is about one for each call that is running, where a
 * thread-local would make one for each of a million virtual threads. One that is not given back is
 * simply collected.
 */
public final class ScratchPool<T> {
  /** Places lie two cache lines apart, so that threads at different ones do not slow each other. */
  private static final int SPACING = 32;

  private static final int PLACES =
      Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors());

  private final AtomicReferenceArray<@Nullable T> places =
      new AtomicReferenceArray<>(PLACES * SPACING);
  private final Supplier<T> maker;

  public ScratchPool(Supplier<T> maker) {
    this.maker = maker;
  }

  public T borrow() {
    for (int i = 0; i < PLACES; i++) {
      int place = place(i);
      T scratch = places.get(place);
      if (scratch != null && places.compareAndSet(place, scratch, null)) {
        return scratch;
      }
    }
    return maker.get();
  }

  public void giveBack(T scratch) {
    for (int i = 0; i < PLACES; i++) {
      int place = place(i);
      if (places.get(place) == null) {
        // A race here drops one, which costs no more than making another.
        places.setRelease(place, scratch);
        return;
      }
    }
  }

  private static int place(int attempt) {
    return ((Thread.currentThread().hashCode() + attempt) & (PLACES - 1)) * SPACING;
  }
}
