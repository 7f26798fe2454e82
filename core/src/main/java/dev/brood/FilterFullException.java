package dev.brood;

/** A filter had no room for a key. It is unchanged, and goes on answering and removing. */
public final class FilterFullException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  FilterFullException(String message) {
    super(message);
  }
}
