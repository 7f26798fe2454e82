package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Runs a command such as CLIENT by its second word, and answers its HELP from the same rows. */
public final class Subcommands implements Command.Handler {
  private final Map<String, SubcommandRow> byName = new LinkedHashMap<>();

  private record SubcommandRow(String usage, int arity, String help, Command.Handler handler) {}

  public Subcommands() {
    add("HELP", 2, "Give this list.", this::help);
  }

  /**
   * Adds a subcommand.
   *
   * @param usage its name in capitals, and then its arguments
   * @param arity as for a {@link Command}, counting both names
   */
  public Subcommands add(String usage, int arity, String help, Command.Handler handler) {
    String name = usage.split(" ", 2)[0].toLowerCase(Locale.ROOT);
    byName.put(name, new SubcommandRow(usage, arity, help, handler));
    return this;
  }

  @Override
  public void run(Session session, Request request) throws IOException {
    SubcommandRow row = byName.get(request.word(1));
    if (row == null) {
      throw new ErrorReply(
          "ERR unknown subcommand '" + request.text(1) + "'. Try " + command(request) + " HELP.");
    }
    if (!Command.accepts(row.arity, request.count())) {
      throw ErrorReply.arity(request.word(0) + "|" + request.word(1));
    }
    row.handler.run(session, request);
  }

  private void help(Session session, Request request) {
    session.out.array(1 + 2 * byName.size());
    session.out.status(command(request) + " <subcommand> [<argument> ...]. The subcommands are:");
    for (SubcommandRow row : byName.values()) {
      session.out.status(row.usage);
      session.out.status("    " + row.help);
    }
  }

  private static String command(Request request) {
    return request.word(0).toUpperCase(Locale.ROOT);
  }
}
