package dev.brood.server.store;

/** A write that changed nothing, since it could not be recorded. The message is the error reply. */
public final class WriteRefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public WriteRefusedException(String cause) {
    super("MISCONF writes are refused: " + cause, null, false, false);
  }
}
