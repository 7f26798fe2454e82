package dev.brood;

import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The recipes of the files under {@code golden/}, which release 0.1.0 wrote. Every release must
 * read them, so they are never written again; {@link #main} writes only the missing ones.
 *
 * <p>Each holds the numbers from 0 to 899 once, 7 another 300 times, {@link #TEXTS}, and the keys
 * of {@link #highBytes}.
 */
enum GoldenFile {
  FIXED,
  WIDE_SLOTS,
  TWO_WIDTHS_TRIMMED,
  THREE_TIERS,
  KEY_RULES;

  static final int NUMBERS = 900;
  static final int REPEATS = 300;
  static final List<String> TEXTS = List.of("", "Alice", "TITLE", "Grüße", "ΟΔΟΣ", "世界 🐦");
  static final int SIZE = NUMBERS + REPEATS + TEXTS.size() + 17;

  /** Takes the folder to write to. */
  public static void main(String[] arguments) throws IOException {
    for (GoldenFile golden : values()) {
      Path file = Path.of(arguments[0], golden.fileName());
      if (Files.notExists(file)) {
        golden.build().save(file);
      }
    }
  }

  /** Keys of 1 to 17 bytes, each ending in a byte that is negative when signed. */
  static Stream<byte[]> highBytes() {
    return IntStream.rangeClosed(1, 17)
        .mapToObj(
            length ->
                ("k".repeat(length - 1) + (char) (0x78 + 7 * length + 1)).getBytes(ISO_8859_1));
  }

  CuckooFilter build() {
    CuckooFilter filter = fill(builder().seed(12345).build(), 0, NUMBERS);
    filter.addAll(LongStream.generate(() -> 7).limit(REPEATS).toArray());
    TEXTS.forEach(filter::add);
    highBytes().forEach(filter::add);
    if (this == TWO_WIDTHS_TRIMMED) {
      filter.trimToSize();
    }
    return filter;
  }

  Path path() throws URISyntaxException {
    return Path.of(GoldenFile.class.getResource("golden/" + fileName()).toURI());
  }

  private CuckooFilter.Builder builder() {
    return switch (this) {
      case FIXED -> seeded(0.01).expectedKeys(1_000).fixedSize();
      case WIDE_SLOTS -> seeded(1e-12).expectedKeys(1_000);
      case TWO_WIDTHS_TRIMMED -> seeded(0.003).expectedKeys(600_000);
      case THREE_TIERS -> seeded(0.5).expectedKeys(10_000).parts(2_048);
      case KEY_RULES -> seeded(0.001).keyRules(new KeyRules(true, true));
    };
  }

  private String fileName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-') + ".brood";
  }
}
