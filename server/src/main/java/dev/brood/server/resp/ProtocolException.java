package dev.brood.server.resp;

/** Input after which the start of the next request is unknown, so the connection must close. */
public final class ProtocolException extends Exception {
  private static final long serialVersionUID = 1;

  ProtocolException(String cause) {
    super("ERR Protocol error: " + cause, null, false, false);
  }
}
