package dev.brood.cli.filter;

import static dev.brood.cli.shell.Units.formatBytes;
import static dev.brood.cli.shell.Units.formatCount;
import static dev.brood.cli.shell.Units.formatRate;
import static dev.brood.friend.CoreAccess.CORE;
import static java.util.stream.Collectors.joining;

import dev.brood.BucketCuckooFilter;
import dev.brood.FilterStats;
import dev.brood.KeyKind;
import dev.brood.KeyRules;
import dev.brood.ReadableFilter;
import dev.brood.SlidingWindowFilter;
import dev.brood.cli.shell.Errors;
import dev.brood.cli.shell.Json;
import dev.brood.cli.shell.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code brood info}. */
@Command(
    description = "Verify a filter file and show what it holds.",
    footer = {"  brood info words.brood", "  brood info words.brood --json | jq .keys"})
public final class InfoCommand extends Subcommand {
  @Parameters(paramLabel = "FILTER", description = "The filter file.")
  @SuppressWarnings("NullAway.Init")
  private Path file;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private record Fact(String name, Object value, String label, String text) {}

  @Override
  public Integer call() throws IOException {
    List<Fact> facts;
    try {
      facts = facts(FilterFiles.openVerified(file));
    } catch (IOException refusal) {
      facts = facts(FilterFiles.loadStill(file, refusal));
      facts.add(new Fact("ownClock", true, "clock", "its program's own; shown as it was saved"));
    }
    Map<String, Object> values = new LinkedHashMap<>();
    StringBuilder table = new StringBuilder();
    for (Fact fact : facts) {
      values.put(fact.name, fact.value);
      table.append(String.format("%-15s%s\n", fact.label, fact.text));
    }
    print(json ? Json.of(values) : table.toString());
    return 0;
  }

  private List<Fact> facts(ReadableFilter filter) throws IOException {
    long bytes = Files.isRegularFile(file) ? Files.size(file) : filter.sizeInBytes();
    FilterStats stats = filter.stats();
    KeyRules rules = filter.hasher().rules();
    double bitsPerKey = stats.keys() == 0 ? 0 : 8.0 * bytes / stats.keys();
    double rate = stats.falsePositiveRate();
    double rateNow = stats.expectedFalsePositiveRate();
    long planned = stats.expectedKeys();
    // As text, since JavaScript and jq round numbers past 2^53.
    String seed = Long.toString(filter.hasher().seed());
    List<Fact> facts = new ArrayList<>();
    String layout =
        filter instanceof SlidingWindowFilter
            ? "sliding-window"
            : FilterLayout.of(filter).toString();
    facts.add(new Fact("layout", layout, "layout", layout));
    if (filter instanceof BucketCuckooFilter table) {
      facts.add(count("buckets", "buckets", table.buckets()));
      facts.add(count("bucketSize", "bucket size", table.bucketSize()));
      int bits = table.fingerprintBits();
      facts.add(new Fact("fingerprintBits", bits, "fingerprint", formatCount(bits, "bit")));
      facts.add(count("maxKicks", "kick limit", table.maxKicks()));
    }
    if (filter instanceof SlidingWindowFilter window) {
      facts.add(lengthOf(window));
    }
    facts.add(count("keys", "keys", stats.keys()));
    facts.add(new Fact("bytes", bytes, "size", formatBytes(bytes)));
    facts.add(new Fact("bitsPerKey", bitsPerKey, "bits a key", String.format("%.2f", bitsPerKey)));
    facts.add(new Fact("falsePositiveRate", rate, "rate held", formatRate(rate)));
    facts.add(new Fact("expectedFalsePositiveRate", rateNow, "rate now", formatRate(rateNow)));
    facts.add(share("occupancy", "occupancy", stats.occupancy()));
    facts.add(new Fact("expectedKeys", planned, "sized for", formatCount(planned, "key")));
    facts.add(share("estimateUsed", "estimate used", stats.estimateUsed()));
    facts.add(flag("fixedSize", "fixed size", stats.fixedSize()));
    facts.add(count("tiers", "tiers", stats.tiers()));
    KeyKind kind = filter.keyKind();
    facts.add(new Fact("keyKind", nameOf(kind), "made for", kind.toString()));
    facts.add(flag("ignoreCase", "ignore case", rules.ignoreCase()));
    facts.add(flag("trim", "trim", rules.trim()));
    facts.add(new Fact("seed", seed, "seed", seed));
    if (!CORE.notes(filter).isEmpty()) {
      Map<String, String> notes = new TreeMap<>(CORE.notes(filter));
      String text = notes.entrySet().stream().map(Object::toString).collect(joining(", "));
      facts.add(new Fact("notes", notes, "notes", Errors.oneLine(text)));
    }
    return facts;
  }

  private static Fact lengthOf(SlidingWindowFilter window) {
    long keys = window.windowKeys().orElse(0);
    Duration time = window.windowDuration().orElse(Duration.ZERO);
    String text = time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    return keys > 0
        ? new Fact("windowKeys", keys, "window", formatCount(keys, "key"))
        : new Fact("windowMillis", time.toMillis(), "window", text);
  }

  private static String nameOf(KeyKind kind) {
    return Map.of(
            KeyKind.UNKNOWN,
            "unknown",
            KeyKind.TEXT,
            "text",
            KeyKind.NUMBER,
            "number",
            KeyKind.UUID,
            "uuid")
        .getOrDefault(kind, "fields:" + kind.parts());
  }

  private static Fact count(String name, String label, long count) {
    return new Fact(name, count, label, formatCount(count));
  }

  private static Fact share(String name, String label, double share) {
    return new Fact(name, share, label, String.format("%.1f%%", 100 * share));
  }

  private static Fact flag(String name, String label, boolean set) {
    return new Fact(name, set, label, set ? "yes" : "no");
  }
}
