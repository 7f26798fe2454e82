package dev.brood;

import static dev.brood.testing.Filters.deserialize;
import static dev.brood.testing.Filters.seeded;
import static dev.brood.testing.Filters.serialize;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedFilterTest {
  private static final KeyRules LOOSE = new KeyRules(true, true);
  private static final KeyEncoder<Pair> PAIRS = KeyEncoder.fields(Pair::first, Pair::second);

  private record Pair(Object first, Object second) {}

  @Test
  void singleCallsReachTheFilter() {
    TypedFilter<String> names = TypedFilter.create(KeyEncoder.text(), 0, 1e-9);

    names.add("ann");
    assertThat(names.tryAdd("ann")).isTrue();
    assertThat(names.addIfAbsent("ann")).isFalse();
    assertThat(names.addIfAbsent("bo")).isTrue();
    assertThat(names.remove("bo")).isTrue();

    assertThat(names.count("ann")).isEqualTo(names.size()).isEqualTo(2);
    assertThat(Stream.of("ann", "bo").filter(names)).containsExactly("ann");
    assertThat(names.untyped().mightContain("ann")).isTrue();
  }

  @Test
  void batchesAnswerInTheCollectionsOrder() {
    TypedFilter<Long> numbers = TypedFilter.create(KeyEncoder.longs(), 10, 1e-9);
    boolean[] answers = new boolean[3];

    numbers.addAll(List.of(1L, 2L));
    assertThat(numbers.addIfAbsentEach(List.of(2L, 3L, 3L), answers)).isOne();
    assertThat(answers).containsExactly(false, true, false);
    assertThat(numbers.removeEach(List.of(1L, 1L, 2L), answers)).isEqualTo(2);
    assertThat(answers).containsExactly(true, false, true);
    assertThat(numbers.mightContainEach(List.of(1L, 2L, 3L), answers)).isOne();
    assertThat(answers).containsExactly(false, false, true);

    assertThatNullPointerException().isThrownBy(() -> numbers.addAll(Arrays.asList(4L, null)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> numbers.removeEach(List.of(3L), new boolean[0]));
    assertThat(numbers.size()).isOne();
  }

  @Test
  void readyMadeKeysAreThePlainOnesUnderAnyRules() {
    long spacesAndCapitals = 0x2041424344454620L;
    UUID id = new UUID(spacesAndCapitals, 0x4142434445464720L);
    KeyHasher exact = KeyHasher.of(1, KeyRules.EXACT);

    assertThat(KeyEncoder.uuid().encode(id))
        .isEqualTo(HexFormat.of().parseHex(id.toString().replace("-", "")));
    for (KeyHasher hasher : List.of(exact, KeyHasher.of(1, LOOSE))) {
      assertThat(hasher.hash(spacesAndCapitals, KeyEncoder.longs()))
          .isEqualTo(hasher.hash(spacesAndCapitals))
          .isEqualTo(exact.hash(KeyEncoder.longs().encode(spacesAndCapitals)));
      assertThat(hasher.hash(" Äb", KeyEncoder.text()))
          .isEqualTo(hasher.hash(" Äb"))
          .isEqualTo(hasher.hash(KeyEncoder.text().encode(" Äb")))
          .isEqualTo(hasher.hash(" Äb", KeyEncoder.<String>fields(text -> text)));
      assertThat(hasher.hash(id, KeyEncoder.uuid()))
          .isEqualTo(exact.hash(KeyEncoder.uuid().encode(id)));
    }
  }

  @Test
  void differentFieldsNeverJoinToOneKey() {
    List<String> texts = new ArrayList<>(List.of(""));
    for (int i = 0; texts.size() < 40; i++) {
      for (String next : List.of("a", "\u001f", "\u0010")) {
        texts.add(texts.get(i) + next);
      }
    }
    KeyHasher hasher = KeyHasher.of(1, LOOSE);

    assertThat(
            texts.stream()
                .flatMap(a -> texts.stream().map(b -> hasher.hash(new Pair(a, b), PAIRS))))
        .doesNotHaveDuplicates();
  }

  @Test
  void fieldsAreJoinedAsTextAndRulesApplyToEach() {
    KeyHasher hasher = KeyHasher.of(1, LOOSE);

    assertThat(new String(PAIRS.encode(new Pair("a\u001f\u0010", -42)), UTF_8))
        .isEqualTo("a\u0010\u001f\u0010\u0010\u001f-42");
    assertThat(hasher.hash(new Pair(" ÄNN ", DayOfWeek.MONDAY), PAIRS))
        .isEqualTo(hasher.hash("änn\u001fmonday"));
  }

  @Test
  void aFieldWithNoLastingTextIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIRS.encode(new Pair("a", new int[0])))
        .withMessageContaining("field 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIRS.encode(new Pair(null, 1)))
        .withMessageContaining("null");
    assertThatIllegalArgumentException().isThrownBy(KeyEncoder::fields);
  }

  @Test
  @SuppressWarnings("unchecked")
  void serializationKeepsTheKeysAndTheEncoder() throws Exception {
    Pair key = new Pair("ann", UUID.randomUUID());
    for (KeyEncoder<Pair> encoder :
        List.<KeyEncoder<Pair>>of(PAIRS, pair -> pair.first.toString().getBytes(UTF_8))) {
      TypedFilter<Pair> filter = TypedFilter.of(encoder, seeded(1e-9).build());
      filter.add(key);

      var back = (TypedFilter<Pair>) deserialize(serialize(filter));

      assertThat(back).accepts(key).rejects(new Pair("bo", 1));
    }
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, true", "1024, false", "50000, false", "50000, true"})
  void theCollectorStoresEachDistinctKeyOnceInAFilterOfThatSize(int keys, boolean parallel) {
    Stream<Long> thrice = LongStream.range(0, 3L * keys).mapToObj(i -> i % keys);

    TypedFilter<Long> filter =
        (parallel ? thrice.parallel() : thrice)
            .collect(TypedFilter.toFilter(KeyEncoder.longs(), 0.03));

    assertThat(filter.size()).isEqualTo(keys).isEqualTo(filter.untyped().stats().expectedKeys());
    assertThat(filter.untyped().falsePositiveRate()).isEqualTo(0.03);
    assertThat(LongStream.range(0, keys).filter(filter::remove).count()).isEqualTo(keys);
    assertThat(filter.size()).isZero();
  }

  @Test
  void theCollectorServesEachGroup() {
    Map<Long, TypedFilter<Long>> groups =
        LongStream.range(0, 100)
            .boxed()
            .collect(groupingBy(key -> key % 10, TypedFilter.toFilter(KeyEncoder.longs(), 1e-9)));

    assertThat(groups.get(3L)).accepts(3L, 93L).rejects(4L);
  }
}
