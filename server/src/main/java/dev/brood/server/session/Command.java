package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import java.io.IOException;

/**
 * A row of the command table.
 *
 * @param arity the count of words with the name; if negative, the least count
 * @param lastKey the place of its last key, the first being 1; 0 for no key, -1 for the last word
 * @param takesRuns whether its handler answers a {@linkplain Request run} of calls at once, which
 *     makes a pipeline as fast as a command with many items
 */
public record Command(
    String name, int arity, CommandKind kind, int lastKey, boolean takesRuns, Handler handler) {
  public enum CommandKind {
    /** Reads filters, and changes none. */
    READ,
    /** Concerns the connection or the server, and uses no filter. */
    STATUS,
    /** Makes the server do work of its own, such as a snapshot. */
    ADMIN,
    /** May change a filter, so it needs room in the log. */
    WRITE,
    /** Runs at once within a transaction. */
    CONTROL,
    /** Runs without a password. */
    GREETING
  }

  /**
   * Writes exactly one reply for each call, or hands over to {@link Session#offload}. If it throws
   * an {@link ErrorReply} for a run, no item has been written, and each call is tried on its own.
   */
  @FunctionalInterface
  public interface Handler {
    void run(Session session, Request request) throws IOException;
  }

  /** Whether a client with the read-only password may run it. */
  public boolean isReadOnly() {
    return kind == CommandKind.READ
        || kind == CommandKind.STATUS
        || kind == CommandKind.CONTROL
        || kind == CommandKind.GREETING;
  }

  /** MULTI does, or a pipeline that outlasts the loading could run half of a transaction. */
  public boolean runsWhileLoading() {
    return kind == CommandKind.STATUS
        || kind == CommandKind.GREETING
        || (kind == CommandKind.CONTROL && lastKey == 0);
  }

  /** Whether its reply tells of keys, so that a member of a group must be up to date for it. */
  boolean usesKeys() {
    return switch (name) {
      case "exec", "watch" -> true;
      case "ping", "lastsave", "unwatch" -> false;
      default -> kind == CommandKind.READ || kind == CommandKind.WRITE || kind == CommandKind.ADMIN;
    };
  }

  /** WATCH does, since the writes that a follower replays are not shown to watchers. */
  boolean needsLeader() {
    return kind == CommandKind.WRITE || name.equals("watch");
  }

  public boolean accepts(int words) {
    return accepts(arity, words);
  }

  static boolean accepts(int arity, int words) {
    return arity < 0 ? words >= -arity : words == arity;
  }
}
