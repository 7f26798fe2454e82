package dev.brood.server.command.filter;

import static dev.brood.server.session.Command.Kind.READ;
import static dev.brood.server.session.Command.Kind.WRITE;
import static dev.brood.server.store.Type.CUCKOO;

import dev.brood.FilterStats;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Errors;
import dev.brood.server.session.Session;
import dev.brood.server.store.Blueprint;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Outcome;
import dev.brood.server.store.Settings;
import dev.brood.server.store.Value;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The CF commands, apart from those that dump and load. */
public final class CuckooCommands {
  private CuckooCommands() {}

  public static void register(CommandTable table) {
    ItemVerb.Exists exists = new ItemVerb.Exists(CUCKOO);
    table.add("cf.exists", 3, READ, 1, exists);
    table.add("cf.mexists", -3, READ, 1, exists::runOnEach);
    table.add("cf.count", 3, READ, 1, CuckooCommands::count);
    table.add("cf.add", 3, WRITE, 1, new ItemVerb.Add(Adder.CF_ADD));
    table.add("cf.addnx", 3, WRITE, 1, new ItemVerb.Add(Adder.CF_ADDNX));
    table.add("cf.insert", -4, WRITE, 1, (s, r) -> insert(s, r, Adder.CF_ADD));
    table.add("cf.insertnx", -4, WRITE, 1, (s, r) -> insert(s, r, Adder.CF_ADDNX));
    table.add("cf.del", 3, WRITE, 1, new ItemVerb.Remove());
    table.add("cf.reserve", -3, WRITE, 1, CuckooCommands::reserve);
    table.add("cf.info", 2, READ, 1, CuckooCommands::info);
    table.add("cf.debug", 2, READ, 1, CuckooCommands::debug);
    table.add(
        "cf.stats", 2, READ, 1, (s, r) -> Stats.report(s, s.requireFilter(r, CUCKOO).value()));
    table.add("cf.compact", -1, WRITE, 1, CuckooCommands::compact);
  }

  private static void reserve(Session session, Request request) throws IOException {
    Creation.reserve(
        session, request, CuckooOptions.ofReserve(request, session.engine.policy.rate()));
  }

  private static void count(Session session, Request request) {
    Entry entry = session.findFilterOrNull(request, CUCKOO);
    session.out.integer(entry == null ? 0 : entry.value().count(ItemVerb.hash(entry, request, 2)));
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
          new Blueprint(Settings.AUTOMATIC, session.engine.policy.rate(), capacity, 0);
      entry = Creation.createForAdd(session, request, blueprint);
    }
    reportInsert(session.out, adder, adder.addEach(session, entry, request, at));
  }

  /** If memory ran out part way, the error stands in place of each refused item's answer. */
  private static void reportInsert(Replies out, Adder adder, List<Outcome> outcomes) {
    if (outcomes.contains(Outcome.NO_MEMORY) && outcomes.stream().noneMatch(Outcome::isChange)) {
      throw new ErrorReply(Errors.NO_MEMORY);
    }
    out.array(outcomes.size());
    for (Outcome outcome : outcomes) {
      if (outcome == Outcome.NO_MEMORY) {
        out.error(Errors.NO_MEMORY);
      } else if (adder == Adder.CF_ADD && out.protocol() == 3) {
        out.flag(outcome != Outcome.FULL);
      } else if (outcome == Outcome.FULL) {
        out.integer(-1);
      } else {
        out.bit(adder.answer(outcome));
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
    session.keyspace.reserveItems(entry, 1);
    Optional<Runnable> slowPart = entry.value().compact();
    session.offload(
        slowPart.isPresent() ? entry.sizeInBytes() : 0,
        () -> {
          slowPart.ifPresent(Runnable::run);
          return entry;
        },
        trimmed -> {
          if (session.keyspace.isLive(trimmed)) {
            session.keyspace.compacted(trimmed);
          }
          session.out.ok();
        },
        () -> {});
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
