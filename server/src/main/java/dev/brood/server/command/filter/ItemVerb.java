package dev.brood.server.command.filter;

import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Request;
import dev.brood.server.session.Batch;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import dev.brood.server.store.Outcome;
import dev.brood.server.store.Type;
import org.jspecify.annotations.Nullable;

/** The commands of the form {@code NAME key item}, which a pipeline runs in batches. */
interface ItemVerb extends Batch.Verb {
  /** The filter to work on, or null if the answer is "absent". */
  @Nullable Entry target(Session session, Request request);

  @Override
  default void run(Session session, Request request) {
    Entry entry = target(session, request);
    if (entry == null) {
      session.endBatch();
      session.out.flag(false);
    } else {
      session.gather(this, entry, hash(entry, request, 2));
    }
  }

  static long hash(Entry entry, Request request, int index) {
    return entry
        .value()
        .hasher()
        .hash(request.array(), request.offset(index), request.length(index));
  }

  /** CF.EXISTS and BF.EXISTS. A key of the other type counts as missing. */
  record Exists(Type type) implements ItemVerb {
    @Override
    public @Nullable Entry target(Session session, Request request) {
      return session.findFilterOrNull(request, type);
    }

    @Override
    public void answer(Session session, Entry entry, Items items) {
      items.lookUp(entry.value());
      for (int i = 0; i < items.count(); i++) {
        session.out.flag(items.found(i));
      }
    }

    /** CF.MEXISTS and BF.MEXISTS. */
    void runOnEach(Session session, Request request) {
      Entry entry = target(session, request);
      session.out.array(request.count() - 2);
      for (int at = 2; at < request.count(); at++) {
        if (entry == null) {
          session.out.flag(false);
        } else {
          session.gather(this, entry, hash(entry, request, at));
        }
      }
      session.endBatch();
    }
  }

  /** CF.ADD, CF.ADDNX and BF.ADD. */
  record Add(Adder adder) implements ItemVerb {
    @Override
    public Entry target(Session session, Request request) {
      Entry entry = session.findFilter(request, adder.type);
      return entry != null ? entry : Creation.createDefault(session, request, adder.type);
    }

    @Override
    public void answer(Session session, Entry entry, Items items) {
      adder.add(session, entry, items);
      for (int i = 0; i < items.count(); i++) {
        Outcome outcome = items.outcome(i);
        if (outcome.isRefusal()) {
          session.error(adder.refusal(entry, outcome));
        } else {
          session.out.flag(adder.answer(outcome));
        }
      }
    }
  }

  /** CF.DEL. */
  record Remove() implements ItemVerb {
    @Override
    public Entry target(Session session, Request request) {
      Entry entry = session.findFilterOrNull(request, Type.CUCKOO);
      if (entry == null) {
        throw new ErrorReply("Not found");
      }
      if (entry.value().window().isPresent()) {
        throw new ErrorReply("ERR items cannot be deleted from a filter with a WINDOW");
      }
      return entry;
    }

    @Override
    public void answer(Session session, Entry entry, Items items) {
      session.keyspace.reserveItems(entry, items.count());
      items.fetch(entry.value());
      for (int i = 0; i < items.count(); i++) {
        try {
          boolean found = session.keyspace.remove(entry, items.hash(i));
          session.engine.counters.missedRemoves += found ? 0 : 1;
          session.out.flag(found);
        } catch (OutOfMemoryError e) {
          // The removes before this one have been made, and must be reported.
          session.error(e);
        }
      }
    }
  }
}
