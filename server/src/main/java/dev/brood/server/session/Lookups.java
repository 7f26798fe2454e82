package dev.brood.server.session;

import dev.brood.server.resp.Replies;
import dev.brood.server.store.PinnableFilter;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a client's consecutive lookups in one filter for the batch path, where their cache misses
 * overlap. They are answered before any other reply is written and before anything changes.
 */
public final class Lookups {
  private static final int BATCH = 512;

  private final long[] hashes = new long[BATCH];
  private final boolean[] answers = new boolean[BATCH];
  private @Nullable PinnableFilter filter;
  private int count;

  public void add(PinnableFilter in, long hash, Replies out) {
    if (in != filter || count == BATCH) {
      answer(out);
      filter = in;
    }
    hashes[count++] = hash;
  }

  public void answer(Replies out) {
    PinnableFilter in = filter;
    if (in == null) {
      return;
    }
    int asked = count;
    filter = null;
    count = 0;
    if (asked == 1) {
      out.flag(in.contains(hashes[0]));
      return;
    }
    in.containsEach(hashes, asked, answers);
    for (int i = 0; i < asked; i++) {
      out.flag(answers[i]);
    }
  }
}
