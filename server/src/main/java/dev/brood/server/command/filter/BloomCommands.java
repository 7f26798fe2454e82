package dev.brood.server.command.filter;

import static dev.brood.server.session.Command.Kind.READ;
import static dev.brood.server.session.Command.Kind.WRITE;
import static dev.brood.server.store.Type.BLOOM;

import dev.brood.FilterStats;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Session;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Outcome;
import dev.brood.server.store.Value;
import java.util.List;
import java.util.Locale;

/** The BF commands, apart from those that dump and load. */
public final class BloomCommands {
  /** The fields of BF.INFO, under the names by which clients ask for them. */
  private enum Field {
    CAPACITY("Capacity"),
    SIZE("Size"),
    FILTERS("Number of filters"),
    ITEMS("Number of items inserted"),
    EXPANSION("Expansion rate");

    private final String title;

    Field(String title) {
      this.title = title;
    }
  }

  private BloomCommands() {}

  public static void register(CommandTable table) {
    ItemVerb.Exists exists = new ItemVerb.Exists(BLOOM);
    table.add("bf.exists", 3, READ, 1, exists);
    table.add("bf.mexists", -3, READ, 1, exists::runOnEach);
    ItemVerb.Add add = new ItemVerb.Add(Adder.BF_ADD);
    table.add("bf.add", 3, WRITE, 1, add);
    table.add("bf.madd", -3, WRITE, 1, (s, r) -> addEach(s, add.target(s, r), r, 2));
    table.add("bf.insert", -4, WRITE, 1, BloomCommands::insert);
    table.add(
        "bf.reserve", -4, WRITE, 1, (s, r) -> Creation.reserve(s, r, BloomOptions.ofReserve(r)));
    table.add("bf.card", 2, READ, 1, BloomCommands::card);
    table.add("bf.info", -2, READ, 1, BloomCommands::info);
    table.add("bf.debug", 2, READ, 1, BloomCommands::debug);
    table.add("bf.stats", 2, READ, 1, (s, r) -> Stats.report(s, s.requireFilter(r, BLOOM).value()));
  }

  private static void insert(Session session, Request request) {
    BloomOptions.Insert insert = BloomOptions.ofInsert(request);
    Entry entry =
        insert.mayCreate()
            ? session.findFilter(request, BLOOM)
            : session.requireFilter(request, BLOOM);
    if (entry == null) {
      entry = Creation.createForAdd(session, request, insert.blueprint());
    }
    addEach(session, entry, request, insert.firstItem());
  }

  private static void addEach(Session session, Entry entry, Request request, int first) {
    List<Outcome> outcomes = Adder.BF_ADD.addEach(session, entry, request, first);
    int full = entry.value().settings().expansion() == 0 ? outcomes.indexOf(Outcome.FULL) : -1;
    // The reply ends at the first item that a non-scaling filter refuses. It took no later one.
    List<Outcome> reported = full < 0 ? outcomes : outcomes.subList(0, full + 1);
    session.out.array(reported.size());
    for (Outcome outcome : reported) {
      if (outcome.isRefusal()) {
        session.out.error(Adder.BF_ADD.refusal(entry, outcome).getMessage());
      } else {
        session.out.flag(Adder.BF_ADD.answer(outcome));
      }
    }
  }

  private static void card(Session session, Request request) {
    Entry entry = session.findFilter(request, BLOOM);
    session.out.integer(entry == null ? 0 : entry.value().size());
  }

  private static void info(Session session, Request request) {
    if (request.count() > 3) {
      throw ErrorReply.arity("bf.info");
    }
    Value value = session.requireFilter(request, BLOOM).value();
    Replies out = session.out;
    if (request.count() == 2) {
      out.map(Field.values().length);
      for (Field field : Field.values()) {
        out.status(field.title);
        report(out, value, field);
      }
      return;
    }
    Field field = fieldNamed(request.text(2));
    if (out.protocol() == 3) {
      out.map(1);
      out.status(field.title);
    } else {
      out.array(1);
    }
    report(out, value, field);
  }

  private static Field fieldNamed(String name) {
    for (Field field : Field.values()) {
      if (field.name().equalsIgnoreCase(name)) {
        return field;
      }
    }
    throw new ErrorReply("Invalid information value");
  }

  private static void report(Replies out, Value value, Field field) {
    long number =
        switch (field) {
          case CAPACITY -> capacity(value);
          case SIZE -> value.sizeInBytes();
          case FILTERS -> value.stats().tiers();
          case ITEMS -> value.size();
          case EXPANSION -> value.settings().expansion();
        };
    if (field == Field.EXPANSION && number == 0) {
      out.nil();
    } else {
      out.integer(number);
    }
  }

  /** One line stands for the whole filter, which hashes an item once. */
  private static void debug(Session session, Request request) {
    Value value = session.requireFilter(request, BLOOM).value();
    FilterStats stats = value.stats();
    session.out.array(2);
    session.out.bulk("size:" + value.size());
    session.out.bulk(
        String.format(
            Locale.ROOT,
            "bytes:%d bits:%d hashes:1 hashwidth:64 capacity:%d size:%d ratio:%s",
            value.sizeInBytes(),
            Byte.SIZE * value.sizeInBytes(),
            capacity(value),
            value.size(),
            stats.falsePositiveRate()));
  }

  /** What the sub-filters that RedisBloom would have for these items hold together. */
  private static long capacity(Value value) {
    long reserved = value.stats().expectedKeys();
    long last = reserved > 0 ? reserved : BloomOptions.DEFAULT_CAPACITY;
    long items = value.size();
    int expansion = value.settings().expansion();
    if (expansion == 1) {
      return Math.max(1, (items + last - 1) / last) * last;
    }
    long sum = last;
    while (expansion > 0 && sum < items && last < Long.MAX_VALUE / 2 / expansion) {
      last *= expansion;
      sum += last;
    }
    return sum;
  }
}
