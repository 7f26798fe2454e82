package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.session.Command.CommandKind;

/** What a client's password lets it do. */
public enum Permission {
  NONE,
  READ_ONLY,
  FULL;

  /** Refuses a command that this client may not run, or that has to wait for the filters. */
  void require(Command command, boolean loading) {
    if (this == NONE && command.kind() != CommandKind.GREETING) {
      throw new ErrorReply("NOAUTH Authentication required.");
    }
    if (this == READ_ONLY && !command.isReadOnly()) {
      throw new ErrorReply(
          "NOPERM this password may only read, and cannot run '" + command.name() + "'");
    }
    if (loading && !command.runsWhileLoading()) {
      // Some clients recognise this error by its exact words.
      throw new ErrorReply("LOADING Redis is loading the dataset in memory");
    }
  }
}
