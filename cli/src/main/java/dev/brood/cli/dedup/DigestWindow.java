package dev.brood.cli.dedup;

import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.exact.ExactSet;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The digests of the lines in a window: a set, and a queue that says which leaves next.
 *
 * <p>An entry of the queue is a tick, then the digest's high and low halves. A tick is a time in
 * milliseconds or the number of lines printed, and never goes back. The queue is a chain of
 * buffers, each holding entries from its position to its limit, and none empty.
 *
 * <p>During a run, time goes by a steady clock, which setting the wall clock does not move. Only
 * the gap between runs is read from the wall clock, and a negative gap counts as none.
 */
final class DigestWindow implements SeenLines {
  private static final int ENTRY_LONGS = 3;
  private static final int BUFFER_LONGS = ENTRY_LONGS << 10;

  private final Digester digester;
  private final WindowLength window;
  private final Clocks clocks;
  private final ExactSet digests = ExactSet.create();
  private final Deque<LongBuffer> queue = new ArrayDeque<>();
  private long now;

  /** The time at which the steady clock read zero. */
  private long origin;

  /** Reused, since a buffer lives long enough that only a full collection would free it. */
  private @Nullable LongBuffer spare;

  /** Both read milliseconds. */
  record Clocks(LongSupplier wall, LongSupplier steady) {
    static final Clocks SYSTEM =
        new Clocks(System::currentTimeMillis, () -> System.nanoTime() / 1_000_000);
  }

  DigestWindow(Digester digester, WindowLength window, Clocks clocks) {
    this.digester = digester;
    this.window = window;
    this.clocks = clocks;
    origin = clocks.wall.getAsLong() - clocks.steady.getAsLong();
  }

  @Override
  public void hash(Batch batch) {
    digester.digest(batch);
  }

  @Override
  public int longsAHash() {
    return 2;
  }

  @Override
  public List<BatchStep> selectionSteps() {
    return List.of(this::selectNew);
  }

  private void selectNew(Batch batch) {
    if (window.millis() > 0) {
      now = time();
      forgetBefore(now - window.millis());
      shrinkAfterBurst();
    }
    long[] halves = batch.hashes();
    for (int i = 0; i < batch.size(); i++) {
      batch.selected()[i] = addIfAbsent(halves[2 * i], halves[2 * i + 1]);
    }
  }

  private long time() {
    return origin + clocks.steady.getAsLong();
  }

  private boolean addIfAbsent(long high, long low) {
    if (!digests.add(high, low)) {
      return false;
    }
    enqueue(high, low);
    if (window.lines() > 0) {
      forgetBefore(++now - window.lines());
    }
    return true;
  }

  private void enqueue(long high, long low) {
    if (queue.isEmpty() || queue.getLast().limit() == BUFFER_LONGS) {
      queue.add((spare != null ? spare : LongBuffer.allocate(BUFFER_LONGS)).limit(0));
      spare = null;
    }
    LongBuffer last = queue.getLast();
    int at = last.limit();
    last.limit(at + ENTRY_LONGS).put(at, now).put(at + 1, high).put(at + 2, low);
  }

  private void forgetBefore(long tick) {
    for (LongBuffer first; (first = queue.peek()) != null && first.get(first.position()) < tick; ) {
      first.position(first.position() + 1);
      digests.remove(first.get(), first.get());
      if (!first.hasRemaining()) {
        spare = queue.remove();
      }
    }
  }

  private void shrinkAfterBurst() {
    if (digests.slots() > 8 * digests.size() + BUFFER_LONGS) {
      digests.clear();
      for (LongBuffer entries : queue) {
        for (int at = entries.position(); at < entries.limit(); at += ENTRY_LONGS) {
          digests.add(entries.get(at + 1), entries.get(at + 2));
        }
      }
    }
  }

  @Override
  public void writeTo(DataOutputStream out) throws IOException {
    out.writeLong(digester.seed);
    out.writeLong(digests.size());
    long toWallClock = window.millis() > 0 ? clocks.wall.getAsLong() - time() : 0;
    for (LongBuffer entries : queue) {
      for (int at = entries.position(); at < entries.limit(); at += ENTRY_LONGS) {
        out.writeLong(entries.get(at) + toWallClock);
        out.writeLong(entries.get(at + 1));
        out.writeLong(entries.get(at + 2));
      }
    }
    out.writeLong(now + toWallClock);
  }

  /** Reads what {@link #writeTo} wrote after the seed. */
  SeenLines readEntries(DataInputStream in) throws IOException {
    for (long left = in.readLong(); left > 0; left--) {
      now = in.readLong();
      long high = in.readLong();
      long low = in.readLong();
      if (!digests.add(high, low)) {
        throw new IOException("the state is damaged: a line is in its window twice");
      }
      enqueue(high, low);
    }
    now = in.readLong();
    origin += Math.max(0, now - time());
    return this;
  }
}
