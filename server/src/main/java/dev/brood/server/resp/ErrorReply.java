package dev.brood.server.resp;

/** Ends a command with an error, whose message is the reply less its leading minus. */
public final class ErrorReply extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ErrorReply(String message) {
    super(message, null, false, false);
  }

  public static ErrorReply syntax() {
    return new ErrorReply("ERR syntax error");
  }

  public static ErrorReply arity(String command) {
    return new ErrorReply("ERR wrong number of arguments for '" + command + "' command");
  }
}
