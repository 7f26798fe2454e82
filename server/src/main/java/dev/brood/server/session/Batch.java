package dev.brood.server.session;

import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a client's run of one single-item command on one key, so that a pipeline is as fast as a
 * command with many items. The run is answered before any other reply is written, and before any
 * other command or client runs.
 */
public final class Batch {
  private final Items items = new Items();
  private @Nullable Verb verb;
  private @Nullable Entry entry;

  /** The handler of such a command. Its {@code run} ends by calling {@link Session#gather}. */
  public interface Verb extends Command.Handler {
    /** Writes one reply for each item. If it throws, it has changed nothing. */
    void answer(Session session, Entry entry, Items items);
  }

  Batch() {}

  @SuppressWarnings("ReferenceEquality") // There is one of each verb.
  void add(Session session, Verb nextVerb, Entry nextEntry, long hash) {
    if (nextVerb != verb || nextEntry != entry || items.isFull()) {
      session.endBatch();
      verb = nextVerb;
      entry = nextEntry;
    }
    items.append(hash);
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isOf(Command.Handler handler) {
    return handler == verb;
  }

  /** Returns whether there was anything to answer. */
  boolean answer(Session session) {
    Verb gathered = verb;
    Entry target = entry;
    if (gathered == null || target == null) {
      return false;
    }
    verb = null;
    entry = null;
    int mark = session.out.size();
    try {
      gathered.answer(session, target, items);
    } catch (RuntimeException | OutOfMemoryError e) {
      session.out.truncate(mark);
      for (int i = 0; i < items.count(); i++) {
        session.error(e);
      }
    } finally {
      items.clear();
    }
    return true;
  }
}
