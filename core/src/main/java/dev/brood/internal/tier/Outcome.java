package dev.brood.internal.tier;

/** How an add ended. Only {@link #STORED} changed anything. */
public enum Outcome {
  STORED,
  /** The add was conditional, and the key may be there already. */
  PRESENT,
  /** One more distinct value would break the rate. */
  NO_CAPACITY,
  /** A table would have to grow past the filter's limit on bytes. */
  NO_MEMORY
}
