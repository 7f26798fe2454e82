package dev.brood.group;

import static dev.brood.server.session.Command.CommandKind.STATUS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.server.command.key.Glob;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Command;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * SUBSCRIBE and its kin, by which Sentinel clients hear of a new leader. Clients cannot publish.
 */
final class Subscriptions {
  private static final int MAX_NAMES = 64;
  private static final int MAX_NAME_BYTES = 256;

  private final Map<Session, Names> subscribers = new LinkedHashMap<>();

  private static final class Names {
    final Set<String> channels = new LinkedHashSet<>();
    final Set<String> patterns = new LinkedHashSet<>();

    int size() {
      return channels.size() + patterns.size();
    }
  }

  Subscriptions(CommandTable table) {
    table.add("subscribe", -2, STATUS, 0, (s, r) -> subscribe(s, r, names -> names.channels));
    table.add("psubscribe", -2, STATUS, 0, (s, r) -> subscribe(s, r, names -> names.patterns));
    table.add("unsubscribe", -1, STATUS, 0, (s, r) -> unsubscribe(s, r, names -> names.channels));
    table.add("punsubscribe", -1, STATUS, 0, (s, r) -> unsubscribe(s, r, names -> names.patterns));
    Command ping = Objects.requireNonNull(table.named("ping"));
    table.add("ping", ping.arity(), ping.kind(), 0, (s, r) -> ping(s, r, ping.handler()));
    Command reset = Objects.requireNonNull(table.named("reset"));
    table.add(
        "reset",
        reset.arity(),
        reset.kind(),
        0,
        (session, request) -> {
          subscribers.remove(session);
          reset.handler().run(session, request);
        });
  }

  /** Between commands. */
  void publish(String channel, String message) {
    for (Map.Entry<Session, Names> subscriber : Map.copyOf(subscribers).entrySet()) {
      Session session = subscriber.getKey();
      if (subscriber.getValue().channels.contains(channel)) {
        push(session.out, "message", channel, message);
      }
      for (String pattern : subscriber.getValue().patterns) {
        if (new Glob(pattern.getBytes(ISO_8859_1)).matches(channel.getBytes(ISO_8859_1))) {
          push(session.out, "pmessage", pattern, channel, message);
        }
      }
      if (!session.isWaiting()) {
        session.link.resume();
      }
    }
  }

  void forgetClosed() {
    subscribers.keySet().removeIf(session -> !session.isOpen());
  }

  private void subscribe(Session session, Request request, Function<Names, Set<String>> kind) {
    Names names = namesOf(session);
    List<String> added = arguments(request);
    if (names.size() + added.size() > MAX_NAMES) {
      throw new ErrorReply("ERR a client may subscribe to at most " + MAX_NAMES + " channels");
    }
    subscribers.put(session, names);
    for (String name : added) {
      kind.apply(names).add(name);
      confirm(session.out, request, name, names);
    }
  }

  private void unsubscribe(Session session, Request request, Function<Names, Set<String>> kind) {
    Names names = namesOf(session);
    List<String> dropped =
        request.count() > 1 ? arguments(request) : List.copyOf(kind.apply(names));
    for (String name : dropped) {
      kind.apply(names).remove(name);
      confirm(session.out, request, name, names);
    }
    if (dropped.isEmpty()) {
      confirm(session.out, request, null, names);
    }
    if (names.size() == 0) {
      subscribers.remove(session);
    }
  }

  private Names namesOf(Session session) {
    if (session.inExec) {
      throw new ErrorReply("ERR Command not allowed inside a transaction");
    }
    return subscribers.getOrDefault(session, new Names());
  }

  /** In RESP2 a subscriber expects nothing but arrays. */
  private void ping(Session session, Request request, Command.Handler usual) throws IOException {
    if (session.out.protocol() == 2 && subscribers.containsKey(session)) {
      push(session.out, "pong", request.count() > 1 ? new String(request.copy(1), ISO_8859_1) : "");
    } else {
      usual.run(session, request);
    }
  }

  private static List<String> arguments(Request request) {
    List<String> names = new ArrayList<>();
    for (int at = 1; at < request.count(); at++) {
      if (request.length(at) > MAX_NAME_BYTES) {
        throw new ErrorReply("ERR a channel's name is over " + MAX_NAME_BYTES + " bytes");
      }
      names.add(new String(request.copy(at), ISO_8859_1));
    }
    return names;
  }

  private static void confirm(Replies out, Request request, @Nullable String name, Names names) {
    out.push(3);
    out.bulk(request.word(0));
    if (name == null) {
      out.nil();
    } else {
      out.bulk(name);
    }
    out.integer(names.size());
  }

  private static void push(Replies out, String... words) {
    out.push(words.length);
    for (String word : words) {
      out.bulk(word);
    }
  }
}
