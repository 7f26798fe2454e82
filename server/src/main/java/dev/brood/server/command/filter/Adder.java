package dev.brood.server.command.filter;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Errors;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import dev.brood.server.store.Outcome;
import dev.brood.server.store.Type;
import java.util.ArrayList;
import java.util.List;

/** The three ways to add items, each for its single-item and its many-item commands. */
enum Adder {
  /** Stores one more copy. In a window it starts the item's age again. */
  CF_ADD(Type.CUCKOO),
  /** Stores an item unless it seems present. */
  CF_ADDNX(Type.CUCKOO),
  /** Stores an item unless it seems present. In a window it starts the item's age again. */
  BF_ADD(Type.BLOOM);

  final Type type;

  Adder(Type type) {
    this.type = type;
  }

  void add(Session session, Entry entry, Items items) {
    boolean onlyIfAbsent = this == CF_ADDNX || (this == BF_ADD && entry.value().window().isEmpty());
    session.keyspace.add(entry, items, onlyIfAbsent, session.engine.hasMemoryFor(0));
    for (int i = 0; i < items.count(); i++) {
      session.engine.counters.refusedAdds += items.outcome(i).isRefusal() ? 1 : 0;
    }
  }

  /** Adds the request's words from this one on, and returns their outcomes. */
  List<Outcome> addEach(Session session, Entry entry, Request request, int first) {
    // So that a full disk refuses the whole command rather than its second half.
    session.keyspace.reserveItems(entry, request.count() - first);
    List<Outcome> outcomes = new ArrayList<>(request.count() - first);
    Items items = session.engine.items;
    for (int at = first; at < request.count(); ) {
      items.clear();
      while (at < request.count() && !items.isFull()) {
        items.append(ItemVerb.hash(entry, request, at++));
      }
      add(session, entry, items);
      for (int i = 0; i < items.count(); i++) {
        outcomes.add(items.outcome(i));
      }
    }
    return outcomes;
  }

  /** The reply for an item that was not refused. */
  boolean answer(Outcome outcome) {
    return outcome == Outcome.STORED || this == CF_ADD;
  }

  /** The error for an item that was refused, in RedisBloom's words. */
  ErrorReply refusal(Entry entry, Outcome outcome) {
    if (type == Type.CUCKOO) {
      return new ErrorReply(outcome == Outcome.FULL ? "Filter is full" : Errors.NO_MEMORY);
    }
    boolean atCapacity = outcome == Outcome.FULL && entry.value().settings().expansion() == 0;
    return new ErrorReply(
        atCapacity ? "ERR non scaling filter is full" : "ERR problem inserting into filter");
  }
}
