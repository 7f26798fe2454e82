package dev.brood.server.session;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every command that the server has. */
public final class CommandTable {
  private final Map<String, Command> byName = new LinkedHashMap<>();

  public Collection<Command> all() {
    return byName.values();
  }

  public @Nullable Command named(String name) {
    return byName.get(name);
  }

  Command of(Request request) {
    Command command = named(request.word(0));
    if (command != null) {
      return command;
    }
    StringBuilder message = new StringBuilder("ERR unknown command '" + request.text(0) + "'");
    message.append(", with args beginning with: ");
    for (int i = 1; i < request.count() && message.length() < 200; i++) {
      message.append('\'').append(request.text(i)).append("' ");
    }
    throw new ErrorReply(message.toString());
  }

  public void add(
      String name, int arity, Command.CommandKind kind, int lastKey, Command.Handler handler) {
    byName.put(name, new Command(name, arity, kind, lastKey, false, handler));
  }

  /** Adds a command of the form {@code NAME key item}, whose handler takes runs. */
  public void addForRuns(String name, Command.CommandKind kind, Command.Handler handler) {
    byName.put(name, new Command(name, 3, kind, 1, true, handler));
  }
}
