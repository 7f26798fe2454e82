package dev.brood.internal.table;

/** A summary of how many entries each insert had to move. */
public record KickCounts(double mean, int p99, int longest) {
  public static final KickCounts NONE = new KickCounts(0, 0, 0);

  /** Summarises a histogram in which {@code inserts[n]} inserts moved {@code n} entries. */
  public static KickCounts of(long[] inserts) {
    long total = 0;
    double kicks = 0;
    int longest = 0;
    for (int length = 0; length < inserts.length; length++) {
      total += inserts[length];
      kicks += (double) length * inserts[length];
      longest = inserts[length] > 0 ? length : longest;
    }
    int p99 = 0;
    for (long seen = inserts[0]; seen < 0.99 * total; seen += inserts[p99]) {
      p99++;
    }
    return total == 0 ? NONE : new KickCounts(kicks / total, p99, longest);
  }
}
