package dev.brood.server.command.filter;

import static dev.brood.server.session.Command.Kind.READ;
import static dev.brood.server.session.Command.Kind.WRITE;

import dev.brood.FilterStats;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Errors;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Key;
import dev.brood.server.store.Settings;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The CF commands about a whole filter. */
public final class FilterCommands {
  private FilterCommands() {}

  public static void register(CommandTable table) {
    table.add("cf.exists", 3, READ, 1, ItemCommands::exists);
    table.add("cf.mexists", -3, READ, 1, ItemCommands::existsEach);
    table.add("cf.count", 3, READ, 1, ItemCommands::count);
    table.add("cf.add", 3, WRITE, 1, (s, r) -> ItemCommands.add(s, r, false));
    table.add("cf.addnx", 3, WRITE, 1, (s, r) -> ItemCommands.add(s, r, true));
    table.add("cf.insert", -4, WRITE, 1, (s, r) -> ItemCommands.insert(s, r, false));
    table.add("cf.insertnx", -4, WRITE, 1, (s, r) -> ItemCommands.insert(s, r, true));
    table.add("cf.del", 3, WRITE, 1, ItemCommands::remove);
    table.add("cf.reserve", -3, WRITE, 1, Creation::reserve);
    table.add("cf.info", 2, READ, 1, FilterCommands::info);
    table.add("cf.debug", 2, READ, 1, FilterCommands::debug);
    table.add("cf.stats", 2, READ, 1, FilterCommands::stats);
    table.add("cf.compact", -1, WRITE, 1, FilterCommands::compact);
  }

  static void info(Session session, Request request) {
    Entry entry = session.requireFilter(request, Errors.NOT_FOUND);
    FilterStats stats = entry.filter().stats();
    Settings settings = entry.settings();
    Replies out = session.out;
    out.map(8);
    field(out, "Size", entry.filter().sizeInBytes());
    field(out, "Number of buckets", buckets(stats, settings));
    field(out, "Number of filters", stats.tiers());
    field(out, "Number of items inserted", entry.filter().size());
    field(out, "Number of items deleted", entry.removals());
    field(out, "Bucket size", settings.bucketSize());
    field(out, "Expansion rate", settings.expansion());
    field(out, "Max iterations", settings.maxIterations());
  }

  static void debug(Session session, Request request) {
    Entry entry = session.requireFilter(request, Errors.NOT_FOUND);
    FilterStats stats = entry.filter().stats();
    Settings settings = entry.settings();
    session.out.bulk(
        String.format(
            Locale.ROOT,
            "bktsize:%d buckets:%d items:%d deletes:%d filters:%d max_iterations:%d expansion:%d",
            settings.bucketSize(),
            buckets(stats, settings),
            entry.filter().size(),
            entry.removals(),
            stats.tiers(),
            settings.maxIterations(),
            settings.expansion()));
  }

  /** What CF.INFO has no field for. */
  static void stats(Session session, Request request) {
    Entry entry = session.requireFilter(request, Errors.NOT_FOUND);
    FilterStats stats = entry.filter().stats();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("origin", entry.settings().origin().name().toLowerCase(Locale.ROOT));
    fields.put("items", entry.filter().size());
    fields.put("bytes", entry.filter().sizeInBytes());
    fields.put("capacity", stats.expectedKeys());
    fields.put("fixed-size", stats.fixedSize() ? "yes" : "no");
    fields.put("error-rate", stats.falsePositiveRate());
    fields.put("expected-error-rate", stats.expectedFalsePositiveRate());
    fields.put("occupancy", stats.occupancy());
    session.out.map(fields);
  }

  static void compact(Session session, Request request) throws IOException {
    if (request.count() != 2) {
      throw ErrorReply.arity("cf.compact");
    }
    Entry entry = session.requireFilter(request, "Cuckoo filter was not found");
    session.keyspace.journal().reserve(Key.MAX_BYTES);
    Runnable trimmer = entry.filter().trimmer();
    session.offload(
        entry.filter().isCapped() ? 0 : entry.sizeInBytes(),
        () -> {
          trimmer.run();
          return entry;
        },
        trimmed -> {
          if (session.keyspace.isLive(trimmed)) {
            session.keyspace.journal().reserve(Key.MAX_BYTES);
            session.keyspace.compacted(trimmed);
          }
          session.out.ok();
        },
        () -> {});
  }

  /** The count that RedisBloom would have; Brood's tables have no buckets. */
  private static long buckets(FilterStats stats, Settings settings) {
    long capacity = stats.expectedKeys() > 0 ? stats.expectedKeys() : Settings.DEFAULT_CAPACITY;
    return Creation.powerOfTwo(Math.max(1, capacity / settings.bucketSize()));
  }

  private static void field(Replies out, String name, long value) {
    out.status(name);
    out.integer(value);
  }
}
