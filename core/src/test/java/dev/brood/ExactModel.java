package dev.brood;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The hashes that a filter ought to hold, kept exactly, and a source of awkward new ones. */
final class ExactModel {
  private final SplittableRandom random;
  private final List<Long> copies = new ArrayList<>();

  ExactModel(SplittableRandom random) {
    this.random = random;
  }

  int size() {
    return copies.size();
  }

  /**
   * A new hash, a repeat, or a stored hash with one bit changed. Such neighbours share an entry in
   * an old tier and not in a new one, which is where a removal could hide the wrong key.
   */
  long nextHash() {
    int choice = copies.isEmpty() ? 9 : random.nextInt(10);
    return switch (choice) {
      case 0 -> copies.get(0);
      case 1 -> anyStored();
      case 2, 3 -> anyStored() ^ (1L << random.nextInt(Long.SIZE));
      default -> random.nextLong();
    };
  }

  long anyStored() {
    return copies.get(random.nextInt(copies.size()));
  }

  void add(long hash) {
    copies.add(hash);
  }

  /** Forgets one copy, chosen at random, and returns its hash. */
  long takeAny() {
    long taken = copies.set(random.nextInt(copies.size()), copies.get(copies.size() - 1));
    copies.remove(copies.size() - 1);
    return taken;
  }

  void clear() {
    copies.clear();
  }

  long[] hashes() {
    return copies.stream().mapToLong(Long::longValue).toArray();
  }

  /** Every stored hash is found, alone and in a batch. */
  void assertFoundIn(ReadableFilter filter) {
    long[] hashes = hashes();
    assertThat(copies.stream().filter(hash -> !filter.mightContainHash(hash)).findFirst())
        .as("a stored hash that was missed")
        .isEmpty();
    assertThat(filter.mightContainEachHash(hashes, 0, size(), new boolean[size()], 0))
        .as("stored hashes found by a batch")
        .isEqualTo(size());
  }

  void assertCountedIn(Filter filter) {
    Map<Long, Integer> counts = new HashMap<>();
    copies.forEach(hash -> counts.merge(hash, 1, Integer::sum));
    assertThat(counts.entrySet().stream().filter(e -> filter.countHash(e.getKey()) < e.getValue()))
        .as("hashes counted too seldom")
        .isEmpty();
  }
}
