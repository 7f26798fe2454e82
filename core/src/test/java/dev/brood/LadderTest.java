package dev.brood;

import static dev.brood.friend.CoreAccess.CORE;
import static dev.brood.testing.Filters.assertFinds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What all filters have in common. */
class LadderTest {
  private static final double RATE = 1e-8;

  static Stream<WritableFilter> filters() {
    return Stream.of(
        CuckooFilter.builder().seed(1).falsePositiveRate(RATE).expectedKeys(5_000).build(),
        CuckooFilter.builder().seed(1).falsePositiveRate(RATE).expectedKeys(10).build(),
        CuckooFilter.builder().seed(1).falsePositiveRate(RATE).build(),
        BucketCuckooFilter.builder().seed(1).falsePositiveRate(RATE).expectedKeys(5_000).build(),
        SlidingWindowFilter.builder().seed(1).falsePositiveRate(RATE).window(5_000).build(),
        SlidingWindowFilter.builder()
            .seed(1)
            .falsePositiveRate(RATE)
            .window(Duration.ofDays(1))
            .build());
  }

  @ParameterizedTest
  @MethodSource("filters")
  void anAddSaysWhetherTheKeyWasNew(WritableFilter filter) {
    filter.ensureCapacity(500);

    assertThat(LongStream.range(0, 1_000).filter(filter::add).count()).isEqualTo(1_000);
    assertThat(LongStream.range(0, 2_000).filter(key -> filter.add(key % 1_000))).isEmpty();
    assertThat(filter.addIfAbsent(1)).isFalse();
    assertThat(filter.addIfAbsentEach(new long[] {1, -1, -1}, new boolean[3])).isOne();
  }

  @ParameterizedTest
  @MethodSource("filters")
  void aCopyIsIndependent(WritableFilter filter) {
    LongStream.range(0, 1_000).forEach(filter::add);
    WritableFilter copy = filter.copy();

    assertThat(filter.add("a")).isTrue();
    assertThat(copy.add("b")).isTrue();

    assertFinds(copy, 0, 1_000);
    assertThat(copy.size()).isEqualTo(1_001);
    assertThat(copy.mightContain("a") || filter.mightContain("b")).isFalse();
  }

  @Test
  void oneCallReadsEachKindFromAStream() throws IOException {
    List<WritableFilter> filters = filters().toList();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (WritableFilter filter : filters) {
      filter.add("a");
      CORE.setNote(filter, "b", "c");
      filter.copy().writeTo(out);
    }

    ByteArrayInputStream in = new ByteArrayInputStream(out.toByteArray());
    for (WritableFilter filter : filters) {
      assertThat(WritableFilter.readFrom(in))
          .hasSameClassAs(filter)
          .matches(it -> it.mightContain("a") && "c".equals(CORE.notes(it).get("b")));
    }
    assertThat(in).isEmpty();
  }

  @Test
  void aWindowHasATypedView() {
    SlidingWindowFilter window =
        SlidingWindowFilter.builder()
            .window(Duration.ofSeconds(1))
            .falsePositiveRate(RATE)
            .eventTime()
            .build();
    TypedWindow<UUID> ids = TypedFilter.of(KeyEncoder.uuid(), window);
    List<UUID> keys = LongStream.range(0, 5).mapToObj(i -> new UUID(i, i)).toList();
    window.advanceTo(Instant.EPOCH);

    assertThat(ids.add(keys.get(0)) && ids.addIfAbsent(keys.get(1))).isTrue();
    assertThat(ids.add(keys.get(2), Instant.ofEpochSecond(5))).isTrue();
    assertThat(ids.addIfAbsent(keys.get(3), Instant.ofEpochSecond(5))).isTrue();
    assertThat(ids.addIfAbsentEach(keys, new boolean[5])).isOne();
    window.advanceTo(Instant.ofEpochSecond(6));

    assertThat(keys.stream().filter(ids)).containsExactly(keys.get(2), keys.get(3));
    assertThat(window.keyKind()).isEqualTo(KeyKind.UUID);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypedFilter.of(KeyEncoder.longs(), window));
  }

  @Test
  void aMappedFilterHasATypedView() throws IOException {
    TypedFilter<Long> numbers = TypedFilter.create(KeyEncoder.longs(), 10, RATE);
    numbers.add(42L);
    MappedCuckooFilter mapped = CuckooFilter.wrap(ByteBuffer.wrap(numbers.untyped().toByteArray()));
    boolean[] answers = new boolean[2];

    ReadableTypedFilter<Long> view = TypedFilter.of(KeyEncoder.longs(), mapped);

    assertThat(view.mightContainEach(List.of(1L, 42L), answers)).isOne();
    assertThat(answers).containsExactly(false, true);
    assertThat(TypedFilter.<String>of(KeyEncoder.text(), mapped)).accepts("42").rejects("1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypedFilter.of(KeyEncoder.uuid(), mapped));
  }
}
