package dev.brood.internal.tier;

/** How a write ended. */
public enum Outcome {
  STORED,
  /** The key may have been there already, and no entry or copy was added. */
  PRESENT,
  REMOVED,
  /** There was nothing to remove. */
  ABSENT,
  /** The tier has no room to hand. The engine then makes some, or says {@link #NO_CAPACITY}. */
  TIER_FULL,
  /** One more distinct value would break the rate. */
  NO_CAPACITY,
  /** A table would have to grow past the filter's limit on bytes. */
  NO_MEMORY;

  public boolean isRefusal() {
    return this == TIER_FULL || this == NO_CAPACITY || this == NO_MEMORY;
  }
}
