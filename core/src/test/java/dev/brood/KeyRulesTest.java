package dev.brood;

import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.read;
import static dev.brood.testing.Filters.seeded;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyRulesTest {
  private static final KeyRules IGNORE_CASE = new KeyRules(true, false);
  private static final KeyRules TRIM = new KeyRules(false, true);
  private static final KeyRules BOTH = new KeyRules(true, true);

  @ParameterizedTest
  @CsvSource({
    "ALICE, alice",
    "ÄÖÜ, äöü",
    "ΟΔΟΣ, οδοσ",
    "οδος, οδοσ",
    "İıI, iii",
    "STRAẞE, straße",
    "𐐀, 𐐨"
  })
  void ignoringCaseFoldsEachLetter(String key, String folded) {
    assertThat(apply(IGNORE_CASE, key)).isEqualTo(folded);
    assertThat(apply(TRIM, key)).isEqualTo(key);
  }

  @Test
  void trimmingTakesSpacesFromTheEndsOnly() {
    String padded = "\t\u00a0 A b\u3000\r\n";

    assertThat(apply(TRIM, padded)).isEqualTo("A b");
    assertThat(apply(BOTH, padded)).isEqualTo("a b");
    assertThat(apply(IGNORE_CASE, padded)).isEqualTo("\t\u00a0 a b\u3000\r\n");
    assertThat(apply(TRIM, "  ")).isEmpty();
  }

  @Test
  void theSpacesAreUnicodesWhiteSpace() {
    Pattern whiteSpace = Pattern.compile("\\p{IsWhite_Space}");

    assertThat(
            everyCharacter()
                .filter(c -> apply(TRIM, c).isEmpty() != whiteSpace.matcher(c).matches()))
        .isEmpty();
  }

  @Test
  void inInvalidUtf8OnlyAsciiIsAffected() {
    byte[] key = "x ÄB\u00a0 x".getBytes(ISO_8859_1);

    assertThat(BOTH.apply(key, 1, 5)).isEqualTo("Äb\u00a0".getBytes(ISO_8859_1));
  }

  @Test
  void foldingIsThatOfUnicode13() {
    assumeTrue(Runtime.version().feature() == 17, "Java 17 is the one with Unicode 13");

    assertThat(
            everyCharacter()
                .filter(
                    c ->
                        apply(IGNORE_CASE, c).codePointAt(0)
                            != Character.toLowerCase(Character.toUpperCase(c.codePointAt(0)))))
        .isEmpty();
  }

  @Test
  void foldingIsTheSameOnEveryJava() {
    assertThat(apply(IGNORE_CASE, everyCharacter().collect(Collectors.joining())).hashCode())
        .isEqualTo(2140759767);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void rulesApplyToEveryCallAndAreSaved(boolean ignoreCase, boolean trim) throws IOException {
    KeyRules rules = new KeyRules(ignoreCase, trim);
    CuckooFilter filter = seeded(1e-9).keyRules(rules).build();
    filter.addAll(new String[] {"Alice"});

    CuckooFilter loaded = read(bytesOf(filter));

    assertThat(loaded.hasher().rules()).isEqualTo(rules);
    assertThat(loaded.mightContain("ALICE")).isEqualTo(ignoreCase);
    assertThat(loaded.mightContain(" Alice".getBytes(UTF_8))).isEqualTo(trim);
    assertThat(loaded.mightContainEach(new String[] {"aLICE "}, new boolean[1]) == 1)
        .isEqualTo(ignoreCase && trim);
  }

  @Test
  void theHasherAgreesWithTheRulesAndLeavesTheKeyAlone() {
    String[] pieces = "@,A,Z,[,`,a,z,{, ,\t,\r,\u000e,\u001f,0,Ä,\u00a0,\u212a".split(",", -1);
    SplittableRandom random = new SplittableRandom(1);
    KeyHasher exact = KeyHasher.of(1, KeyRules.EXACT);
    for (int round = 0; round < 20_000; round++) {
      String text =
          random
              .ints(random.nextInt(40), 0, pieces.length - (random.nextBoolean() ? 3 : 0))
              .mapToObj(piece -> pieces[piece])
              .collect(Collectors.joining());
      byte[] padded = ("X" + text + "X").getBytes(random.nextBoolean() ? UTF_8 : ISO_8859_1);
      byte[] before = padded.clone();
      for (KeyRules rules : List.of(IGNORE_CASE, TRIM, BOTH)) {
        KeyHasher hasher = KeyHasher.of(1, rules);
        assertThat(hasher.hash(text)).isEqualTo(exact.hash(apply(rules, text)));
        assertThat(hasher.hash(padded, 1, padded.length - 2))
            .isEqualTo(exact.hash(rules.apply(padded, 1, padded.length - 2)));
      }
      assertThat(padded).isEqualTo(before);
    }
  }

  @Test
  void filtersLoadedWithOneSeedShareTheirHasher() throws IOException {
    byte[] saved = bytesOf(seeded(0.01).keyRules(BOTH).build());

    assertThat(read(saved).hasher()).isSameAs(read(saved).hasher());
  }

  @Test
  void noRuleAppliesToANumber() {
    long spacesAndCapitals = 0x2041424344454620L;

    assertThat(KeyHasher.of(1, BOTH).hash(spacesAndCapitals))
        .isEqualTo(KeyHasher.of(1, KeyRules.EXACT).hash(spacesAndCapitals));
  }

  /** Planes 0 and 1, which hold every space and cased letter. */
  private static Stream<String> everyCharacter() {
    return IntStream.range(0, 0x20000)
        .filter(c -> Character.getType(c) != Character.SURROGATE)
        .mapToObj(Character::toString);
  }

  private static String apply(KeyRules rules, String key) {
    byte[] bytes = key.getBytes(UTF_8);
    return new String(rules.apply(bytes, 0, bytes.length), UTF_8);
  }
}
