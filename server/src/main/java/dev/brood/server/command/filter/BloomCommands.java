package dev.brood.server.command.filter;

import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.WRITE;
import static dev.brood.server.store.Type.BLOOM;

import dev.brood.server.redisbloom.Underlay;
import dev.brood.server.resp.ErrorReply;
import dev.brood.server.resp.Replies;
import dev.brood.server.resp.Request;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Session;
import dev.brood.server.store.AddResult;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import dev.brood.server.store.Value;
import java.util.Locale;

/** The BF commands, apart from those that dump and load. */
public final class BloomCommands {
  /** The fields of BF.INFO, under the names by which clients ask for them. */
  private enum InfoField {
    CAPACITY("Capacity"),
    SIZE("Size"),
    FILTERS("Number of filters"),
    ITEMS("Number of items inserted"),
    EXPANSION("Expansion rate");

    private final String title;

    InfoField(String title) {
      this.title = title;
    }
  }

  private BloomCommands() {}

  public static void register(CommandTable table) {
    table.addForRuns("bf.exists", READ, LookupCommands::existsEach);
    table.add("bf.mexists", -3, READ, 1, LookupCommands::existsAll);
    table.addForRuns("bf.add", WRITE, Adder.BF_ADD::addEach);
    table.add("bf.madd", -3, WRITE, 1, (s, r) -> addAll(s, Adder.BF_ADD.target(s, r), r, 2));
    table.add("bf.insert", -4, WRITE, 1, BloomCommands::insert);
    table.add(
        "bf.reserve", -4, WRITE, 1, (s, r) -> Creation.reserve(s, r, BloomOptions.ofReserve(r)));
    table.add("bf.card", 2, READ, 1, BloomCommands::card);
    table.add("bf.info", -2, READ, 1, BloomCommands::info);
    table.add("bf.debug", 2, READ, 1, BloomCommands::debug);
    table.add("bf.stats", 2, READ, 1, (s, r) -> Stats.report(s, s.requireFilter(r, BLOOM).value()));
  }

  private static void insert(Session session, Request request) {
    BloomOptions.Insert insert = BloomOptions.ofInsert(request, session.engine.policy.bloomRate());
    Entry entry =
        insert.mayCreate()
            ? session.findFilter(request, BLOOM)
            : session.requireFilter(request, BLOOM);
    if (entry == null) {
      entry = Creation.createForAdd(session, request, insert.blueprint());
    }
    addAll(session, entry, request, insert.firstItem());
  }

  /** As in RedisBloom, the reply ends with the first item that a non-scaling filter refuses. */
  private static void addAll(Session session, Entry entry, Request request, int first) {
    Items items = Adder.BF_ADD.addAll(session, entry, request, first);
    int taken = 0;
    while (taken < items.count() && items.result(taken) != AddResult.FULL) {
      taken++;
    }
    session.out.array(Math.min(items.count(), taken + 1));
    for (int i = 0; i < taken; i++) {
      session.out.flag(Adder.BF_ADD.answer(items.result(i)));
    }
    if (taken < items.count()) {
      session.out.error(Adder.BF_ADD.refusal(session, entry, AddResult.FULL).getMessage());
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
      out.map(InfoField.values().length);
      for (InfoField field : InfoField.values()) {
        out.status(field.title);
        report(out, value, field);
      }
      return;
    }
    InfoField field = fieldNamed(request.text(2));
    if (out.protocol() == 3) {
      out.map(1);
      out.status(field.title);
    } else {
      out.array(1);
    }
    report(out, value, field);
  }

  private static InfoField fieldNamed(String name) {
    for (InfoField field : InfoField.values()) {
      if (field.name().equalsIgnoreCase(name)) {
        return field;
      }
    }
    throw new ErrorReply("Invalid information value");
  }

  private static void report(Replies out, Value value, InfoField field) {
    long number =
        switch (field) {
          case CAPACITY -> capacity(value);
          case SIZE -> value.sizeInBytes();
          case FILTERS -> value.stats().tiers() + value.underlay().subFilterCount();
          case ITEMS -> value.size();
          case EXPANSION -> value.settings().expansion();
        };
    if (field == InfoField.EXPANSION && number == 0) {
      out.nil();
    } else {
      out.integer(number);
    }
  }

  /** One line stands for the whole filter, which hashes an item once. */
  private static void debug(Session session, Request request) {
    Value value = session.requireFilter(request, BLOOM).value();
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
            Stats.rate(value)));
  }

  /** What the sub-filters that RedisBloom would have for these items hold together. */
  private static long capacity(Value value) {
    long reserved = value.stats().expectedKeys();
    Underlay underlay = value.underlay();
    long usual =
        underlay.isEmpty()
            ? BloomOptions.DEFAULT_CAPACITY
            : underlay.headers().get(0).firstCapacity();
    long last = reserved > 0 ? reserved : usual;
    long items = value.size();
    int expansion = value.settings().expansion();
    if (expansion == 1) {
      return (Math.max(0, items - 1) / last + 1) * last;
    }
    long sum = last;
    while (expansion > 0 && sum < items && last < Long.MAX_VALUE / 2 / expansion) {
      last *= expansion;
      sum += last;
    }
    return sum;
  }
}
