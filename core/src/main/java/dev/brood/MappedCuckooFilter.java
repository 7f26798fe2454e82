package dev.brood;

import dev.brood.internal.file.MappedContainer;
import dev.brood.internal.table.KickCounts;
import dev.brood.internal.tier.MappedTiers;
import java.io.IOException;

/**
 * A saved {@link CuckooFilter}, read in place: it opens at once and takes almost no heap, whatever
 * its size. Get one from {@link CuckooFilter#map}.
 *
 * <p>It never answers from damaged bytes. Each part of the file is checked before its first answer,
 * and a lookup that needs a damaged part throws {@link java.io.UncheckedIOException}. The file may
 * be replaced by {@link Filter#save}, which this object does not notice, but must not be edited in
 * place. The mapping ends when this object is collected.
 */
public final class MappedCuckooFilter implements ReadableFilter {
  private final KeyHasher hasher;
  private final MappedTiers tiers;
  private final long bytes;

  MappedCuckooFilter(MappedContainer file) throws IOException {
    hasher = KeyHasher.of(file.header());
    tiers = new MappedTiers(file);
    bytes = file.sizeInBytes();
  }

  /** Checks the whole file now, so that no later lookup can fail. */
  public void verify() throws IOException {
    tiers.verify();
  }

  @Override
  public KeyHasher hasher() {
    return hasher;
  }

  @Override
  public boolean mightContainHash(long hash) {
    return tiers.contains(hash);
  }

  @Override
  public long size() {
    return tiers.totals().copies();
  }

  /** The length of the mapped file. */
  @Override
  public long sizeInBytes() {
    return bytes;
  }

  @Override
  public double falsePositiveRate() {
    return tiers.plan().ownRate();
  }

  @Override
  public double expectedFalsePositiveRate() {
    return tiers.totals().rate();
  }

  @Override
  public FilterStats stats() {
    return new TieredStats(tiers.plan(), tiers.totals(), tiers.openTiers(), bytes)
        .with(0, 0, 0, KickCounts.NONE);
  }
}
