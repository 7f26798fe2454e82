package dev.brood.io;

import java.io.IOException;

/** Refuses the file of a window that ran on a given clock, when it is read without one. */
public final class MissingClockException extends IOException {
  private static final long serialVersionUID = 1;

  public MissingClockException() {
    super(
        "the window ran on a clock of its own, and by another its keys could all have expired;"
            + " pass that clock to SlidingWindowFilter.load or readFrom");
  }
}
