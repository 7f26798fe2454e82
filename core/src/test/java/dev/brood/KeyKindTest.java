package dev.brood;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.deserialize;
import static dev.brood.testing.Filters.fill;
import static dev.brood.testing.Filters.seeded;
import static dev.brood.testing.Filters.serialize;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyKindTest {
  private static final UUID ID = UUID.fromString("0f8fad5b-d9cb-469f-a165-70867728950e");
  private static final KeyEncoder<String> TWO = KeyEncoder.fields(key -> key, key -> key);
  private static final KeyEncoder<String> THREE = KeyEncoder.fields(k -> k, k -> k, k -> k);
  private static final List<KeyEncoder<?>> ENCODERS =
      List.of(KeyEncoder.text(), KeyEncoder.longs(), KeyEncoder.uuid(), TWO, THREE);

  @Test
  void everyFormOfEveryFilterKeepsTheKind(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("f");
    for (KeyEncoder<?> encoder : ENCODERS) {
      KeyKind kind = encoder.kind();
      CuckooFilter filter = TypedFilter.create(encoder, 10, 0.01).untyped();
      assertThat(
              List.of(
                  filter.copy(),
                  filter.emptyCopy(2),
                  CuckooFilter.fromByteArray(filter.toByteArray()),
                  CuckooFilter.wrap(ByteBuffer.wrap(filter.toByteArray())),
                  (CuckooFilter) deserialize(serialize(filter))))
          .allMatch(form -> form.keyKind().equals(kind));

      BucketCuckooFilter.builder().buckets(4).keyKind(kind).build().copy().save(file);
      assertThat(ReadableFilter.open(file).keyKind()).isEqualTo(kind);
      SlidingWindowFilter.builder().window(10).keyKind(kind).build().save(file);
      assertThat(ReadableFilter.open(file).keyKind()).isEqualTo(kind);
    }
    assertThat(
            Stream.of(ID)
                .collect(TypedFilter.toFilter(KeyEncoder.uuid(), 0.01))
                .untyped()
                .keyKind())
        .isEqualTo(KeyKind.UUID);
  }

  @Test
  void theWordsAreThoseOfTheSpecification() throws IOException {
    List<Integer> words = List.of(1, 2, 3, 0x204, 0x304);
    for (int i = 0; i < words.size(); i++) {
      byte[] file = seeded(0.01).keyKind(ENCODERS.get(i).kind()).build().toByteArray();
      assertThat(ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getInt(24)).isEqualTo(words.get(i));
    }
    for (int unknown : new int[] {4, 6, 0x104, 0x201, 0x80000004}) {
      assertThatIOException()
          .isThrownBy(() -> CuckooFilter.fromByteArray(fileWith(1, unknown)))
          .withMessageContaining("newer Brood");
    }
  }

  @Test
  void aViewOfAnotherKindIsRefusedByBothNames() {
    for (KeyEncoder<?> made : ENCODERS) {
      CuckooFilter filter = TypedFilter.create(made, 10, 0.01).untyped();
      for (KeyEncoder<?> given : ENCODERS) {
        boolean converts = given.kind().equals(KeyKind.TEXT) && made.kind().parts() == 1;
        if (!made.equals(given) && !converts) {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> TypedFilter.of(given, filter))
              .withMessage("the filter was made for %s, not %s", made.kind(), given.kind());
        }
      }
    }
  }

  @Test
  void aTextStandsForTheNumberOrUuidThatItSpells() {
    TypedFilter<UUID> ids = TypedFilter.create(KeyEncoder.uuid(), 10, 1e-9);
    ids.add(ID);
    TypedFilter<String> idTexts = TypedFilter.of(KeyEncoder.text(), ids.untyped());
    assertThat(idTexts)
        .accepts(ID.toString(), ID.toString().toUpperCase(Locale.ROOT))
        .rejects(new UUID(1, 2).toString());
    assertThatIllegalArgumentException().isThrownBy(() -> idTexts.test("1-1-1-1-1"));

    CuckooFilter numbers =
        seeded(1e-9).keyKind(KeyKind.NUMBER).keyRules(new KeyRules(true, true)).build();
    TypedFilter<String> texts = TypedFilter.of(KeyEncoder.text(), numbers);
    numbers.add(42);
    texts.add("-9223372036854775808");
    assertThat(texts).accepts("42", "+042", "\u00a042 ").rejects("43");
    assertThat(numbers.mightContain(Long.MIN_VALUE)).isTrue();
    assertThat(KeyKind.NUMBER.bind(KeyEncoder.text()).encode("42"))
        .isEqualTo(KeyEncoder.longs().encode(42L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-", "id", "4.5", "1e3", " 42", "9223372036854775808", "٤٢"})
  void aTextThatSpellsNoSuchKeyIsRefused(String text) {
    for (KeyKind kind : List.of(KeyKind.NUMBER, KeyKind.UUID)) {
      TypedFilter<String> texts =
          TypedFilter.of(KeyEncoder.text(), seeded(0.01).keyKind(kind).build());
      assertThatIllegalArgumentException()
          .isThrownBy(() -> texts.add(text))
          .withMessageContainingAll(kind.toString(), "text");
    }
  }

  @Test
  void plainCallsAndFiltersWithoutAKindTakeAnyKey() {
    CuckooFilter filter = seeded(1e-9).build();
    filter.add(42);
    filter.add("a");

    assertThat(TypedFilter.<Long>of(KeyEncoder.longs(), filter)).accepts(42L);
    assertThat(TypedFilter.<String>of(KeyEncoder.text(), filter)).accepts("a").rejects("42");
    assertThat(filter.keyKind()).isEqualTo(KeyKind.UNKNOWN);

    CuckooFilter ids = seeded(1e-9).keyKind(KeyKind.UUID).build();
    ids.add(7);
    assertThat(TypedFilter.<Long>of(key -> KeyEncoder.longs().encode(key), ids)).accepts(7L);
  }

  @Test
  void aMergeRefusesAnotherKindAndHandsOnAKnownOne() {
    CuckooFilter plain = seeded(0.01).expectedKeys(100).build();
    CuckooFilter numbers = seeded(0.01).expectedKeys(100).keyKind(KeyKind.NUMBER).build();
    CuckooFilter texts = fill(seeded(0.01).expectedKeys(100).keyKind(KeyKind.TEXT).build(), 0, 5);

    numbers.merge(plain);
    plain.merge(numbers);

    for (CuckooFilter filter : List.of(plain, numbers)) {
      assertThat(filter.canMerge(texts)).isFalse();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> filter.merge(texts))
          .withMessage("cannot merge a filter of texts into one of numbers");
      assertThat(filter.size()).isZero();
    }
  }

  @Test
  void aMergeGivesNoKindToKeysThatHadNone() {
    CuckooFilter plain = seeded(1e-9).expectedKeys(100).build();
    plain.add("42");

    plain.merge(seeded(1e-9).expectedKeys(100).keyKind(KeyKind.NUMBER).build());

    assertThat(plain.keyKind()).isEqualTo(KeyKind.UNKNOWN);
    assertThat(TypedFilter.of(KeyEncoder.text(), plain).mightContain("42")).isTrue();
  }

  @Test
  void sparksMarkInTheSeedCountsOnlyInOldFiles() throws IOException {
    long numbers = 0x4E554D_0123456789L;

    assertThat(CuckooFilter.fromByteArray(fileWith(numbers, 0)).keyKind())
        .isEqualTo(KeyKind.NUMBER);
    assertThat(CuckooFilter.fromByteArray(fileWith(0x425954L << 40, 0)).keyKind())
        .isEqualTo(KeyKind.TEXT);
    byte[] byChance = CuckooFilter.builder().seed(numbers).build().toByteArray();
    assertThat(CuckooFilter.fromByteArray(byChance).keyKind()).isEqualTo(KeyKind.UNKNOWN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "2027-01-01 ü"})
  void aNoteStaysWithTheKeys(String version) throws IOException {
    CuckooFilter filter = fill(seeded(0.01).build(), 0, 5_000);
    byte[] before = bytesOf(filter);
    CORE.setNote(filter, "version", version);
    CORE.setNote(filter, "", "x");
    byte[] file = bytesOf(filter.copy());

    for (ReadableFilter form :
        List.of(CuckooFilter.fromByteArray(file), CuckooFilter.wrap(ByteBuffer.wrap(file)))) {
      assertThat(CORE.notes(form)).isEqualTo(Map.of("version", version, "", "x"));
      assertFinds(form, 0, 5_000);
    }
    CORE.notes(filter).keySet().forEach(name -> CORE.setNote(filter, name, null));
    assertThat(bytesOf(filter)).isEqualTo(before);
  }

  @Test
  void theGoldenFileKeepsItsKindAndNote() throws Exception {
    ReadableFilter filter =
        ReadableFilter.open(GoldenFile.FIXED.path().resolveSibling("kind-and-note.brood"));

    assertThat(filter.keyKind()).isEqualTo(KeyKind.fields(2));
    assertThat(CORE.notes(filter)).isEqualTo(Map.of("version", "7"));
    assertThat(TypedFilter.of(KeyEncoder.<String>fields(key -> key, String::length), filter))
        .accepts("a");
  }

  private static byte[] fileWith(long seed, int word) {
    byte[] file = CuckooFilter.builder().seed(seed).build().toByteArray();
    ByteBuffer header = ByteBuffer.wrap(file).order(LITTLE_ENDIAN).putInt(24, word);
    CRC32C checksum = new CRC32C();
    checksum.update(file, 0, 28);
    header.putInt(28, (int) checksum.getValue());
    return file;
  }
}
