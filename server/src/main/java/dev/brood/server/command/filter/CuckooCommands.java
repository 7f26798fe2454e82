package dev.brood.server.command.filter;

import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.WRITE;
import static dev.brood.server.store.Type.CUCKOO;

import dev.brood.FilterStats;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.ErrorTexts;
import dev.brood.server.session.Session;
import dev.brood.server.store.AddResult;
import dev.brood.server.store.Blueprint;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import dev.brood.server.store.Settings;
import dev.brood.server.store.Value;
import java.io.IOException;
import java.util.Locale;

/** The CF commands, apart from those that dump and load. */
public final class CuckooCommands {
  private CuckooCommands() {}

  public static void register(CommandTable table) {
    table.addForRuns("cf.exists", READ, LookupCommands::existsEach);
    table.add("cf.mexists", -3, READ, 1, LookupCommands::existsAll);
    table.add("cf.count", 3, READ, 1, LookupCommands::count);
    table.addForRuns("cf.add", WRITE, Adder.CF_ADD::addEach);
    table.addForRuns("cf.addnx", WRITE, Adder.CF_ADDNX::addEach);
    table.add("cf.insert", -4, WRITE, 1, (s, r) -> insert(s, r, Adder.CF_ADD));
    table.add("cf.insertnx", -4, WRITE, 1, (s, r) -> insert(s, r, Adder.CF_ADDNX));
    table.addForRuns("cf.del", WRITE, CuckooCommands::removeEach);
    table.add("cf.reserve", -3, WRITE, 1, CuckooCommands::reserve);
    table.add("cf.info", 2, READ, 1, CuckooCommands::info);
    table.add("cf.debug", 2, READ, 1, CuckooCommands::debug);
    table.add(
        "cf.stats", 2, READ, 1, (s, r) -> Stats.report(s, s.requireFilter(r, CUCKOO).value()));
    table.add("cf.compact", -1, WRITE, 1, CuckooCommands::compact);
  }

  private static void reserve(Session session, Request request) throws IOException {
    Creation.reserve(
        session, request, CuckooOptions.ofReserve(request, session.engine.policy.cuckooRate()));
  }

  private static void removeEach(Session session, Request request) {
    Entry entry = session.findFilterOrNull(request, CUCKOO);
    if (entry == null) {
      throw new ErrorReply("Not found");
    }
    if (entry.value().window().isPresent()) {
      throw new ErrorReply("ERR items cannot be deleted from a filter with a WINDOW");
    }
    Items items = session.items(entry, request, 2);
    int done = session.keyspace.remove(entry, items);
    for (int i = 0; i < items.count(); i++) {
      if (i < done) {
        session.engine.counters.missedRemoves += items.found(i) ? 0 : 1;
        session.out.flag(items.found(i));
      } else {
        session.error(new ErrorReply(ErrorTexts.NO_MEMORY));
      }
    }
  }

  private static void insert(Session session, Request request, Adder adder) {
    long capacity = 0;
    boolean mayCreate = true;
    int at = 2;
    for (; at < request.count() && !request.is(at, "items"); at++) {
      if (request.is(at, "nocreate")) {
        mayCreate = false;
      } else if (!request.is(at, "capacity")) {
        throw new ErrorReply("Unknown argument received");
      } else if (++at < request.count()) {
        capacity = CuckooOptions.insertCapacity(request, at);
      }
    }
    if (++at >= request.count()) {
      throw ErrorReply.arity(request.word(0));
    }
    Entry entry =
        mayCreate ? session.findFilter(request, CUCKOO) : session.requireFilter(request, CUCKOO);
    if (entry == null) {
      Blueprint blueprint =
          new Blueprint(Settings.AUTOMATIC, session.engine.policy.cuckooRate(), capacity, 0);
      entry = Creation.createForAdd(session, request, blueprint);
    }
    reportInsert(session.out, adder, adder.addAll(session, entry, request, at));
  }

  private static void reportInsert(Replies out, Adder adder, Items items) {
    out.array(items.count());
    for (int i = 0; i < items.count(); i++) {
      AddResult result = items.result(i);
      if (adder == Adder.CF_ADD && out.protocol() == 3) {
        out.flag(result != AddResult.FULL);
      } else if (result == AddResult.FULL) {
        out.integer(-1);
      } else {
        out.bit(adder.answer(result));
      }
    }
  }

  private static void info(Session session, Request request) {
    Entry entry = session.requireFilter(request, CUCKOO);
    Value value = entry.value();
    FilterStats stats = value.stats();
    Settings settings = value.settings();
    Replies out = session.out;
    out.map(8);
    field(out, "Size", value.sizeInBytes());
    field(out, "Number of buckets", buckets(stats, settings));
    field(out, "Number of filters", stats.tiers());
    field(out, "Number of items inserted", value.size());
    field(out, "Number of items deleted", entry.removals());
    field(out, "Bucket size", settings.bucketSize());
    field(out, "Expansion rate", settings.expansion());
    field(out, "Max iterations", settings.maxIterations());
  }

  private static void debug(Session session, Request request) {
    Entry entry = session.requireFilter(request, CUCKOO);
    FilterStats stats = entry.value().stats();
    Settings settings = entry.value().settings();
    session.out.bulk(
        String.format(
            Locale.ROOT,
            "bktsize:%d buckets:%d items:%d deletes:%d filters:%d max_iterations:%d expansion:%d",
            settings.bucketSize(),
            buckets(stats, settings),
            entry.value().size(),
            entry.removals(),
            stats.tiers(),
            settings.maxIterations(),
            settings.expansion()));
  }

  private static void compact(Session session, Request request) throws IOException {
    if (request.count() != 2) {
      throw ErrorReply.arity("cf.compact");
    }
    Entry entry = session.findFilterOrNull(request, CUCKOO);
    if (entry == null) {
      throw new ErrorReply("Cuckoo filter was not found");
    }
    Runnable work = session.keyspace.compact(entry);
    session.offload(
        entry.sizeInBytes(),
        () -> {
          work.run();
          return entry;
        },
        compacted -> session.out.ok(),
        () -> session.keyspace.recharge(entry));
  }

  /** The count that RedisBloom would have; Brood's tables have no buckets. */
  private static long buckets(FilterStats stats, Settings settings) {
    long capacity = stats.expectedKeys() > 0 ? stats.expectedKeys() : Settings.DEFAULT_CAPACITY;
    return CuckooOptions.powerOfTwo(Math.max(1, capacity / settings.bucketSize()));
  }

  private static void field(Replies out, String name, long value) {
    out.status(name);
    out.integer(value);
  }
}
