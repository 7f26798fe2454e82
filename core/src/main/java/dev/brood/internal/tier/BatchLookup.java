package dev.brood.internal.tier;

final class BatchLookup {
  private BatchLookup() {}

  static int run(Tiers tiers, long[] hashes, int from, int count, boolean[] answers, int at) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      boolean answer = tiers.contains(hashes[from + i]);
      answers[at + i] = answer;
      found += answer ? 1 : 0;
    }
    return found;
  }
}
