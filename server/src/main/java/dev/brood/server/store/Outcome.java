package dev.brood.server.store;

/** What became of an item that a client asked to add. */
public enum Outcome {
  STORED,
  /** It seemed to be in a window already, and its age starts again. */
  RENEWED,
  /** It seemed to be there already, and nothing changed. */
  PRESENT,
  /** The filter is fixed in size, or holds all that its rate allows. */
  FULL,
  /** The filter would have to grow, and the server is at its memory limit. */
  NO_MEMORY;

  public boolean isChange() {
    return this == STORED || this == RENEWED;
  }

  public boolean isRefusal() {
    return this == FULL || this == NO_MEMORY;
  }
}
