package dev.brood.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.brood.CuckooFilter;
import dev.brood.KeyEncoder;
import dev.brood.KeyRules;
import dev.brood.MappedCuckooFilter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The snippets of docs/library.md and docs/from-guava.md. */
class ManualTest {
  @Test
  void builder() {
    // snippet-start: builder
    CuckooFilter emails =
        CuckooFilter.builder()
            .expectedKeys(100_000)
            .falsePositiveRate(0.0001)
            .keyRules(new KeyRules(/* ignoreCase= */ true, /* trim= */ true))
            .build();
    // snippet-end: builder
    emails.add("alice@example.org");

    assertThat(emails.mightContain(" Alice@Example.org")).isTrue();
  }

  @Test
  void encoder() {
    CuckooFilter filter = CuckooFilter.create(10, 0.01);
    UUID id = UUID.randomUUID();
    // snippet-start: encoder
    KeyEncoder<UUID> uuids =
        uuid ->
            ByteBuffer.allocate(16)
                .putLong(uuid.getMostSignificantBits())
                .putLong(uuid.getLeastSignificantBits())
                .array();
    filter.add(id, uuids);
    // snippet-end: encoder

    assertThat(filter.mightContain(UUID.fromString(id.toString()), uuids)).isTrue();
  }

  @Test
  void batchesAndFiles(@TempDir Path folder) throws IOException {
    CuckooFilter filter = CuckooFilter.create(1_000, 0.01);
    long[] keys = LongStream.range(0, 1_000).toArray();
    Path file = folder.resolve("keys.brood");
    // snippet-start: batches
    filter.addAll(keys);
    boolean[] answers = new boolean[keys.length];
    int found = filter.mightContainEach(keys, answers);
    // snippet-end: batches
    // snippet-start: files
    filter.save(file);
    CuckooFilter loaded = CuckooFilter.load(file);
    MappedCuckooFilter mapped = CuckooFilter.map(file); // read-only, and not on the heap
    // snippet-end: files

    assertThat(found)
        .isEqualTo(1_000)
        .isEqualTo(loaded.mightContainEach(keys, answers))
        .isEqualTo(mapped.mightContainEach(keys, answers));
  }

  @Test
  void merging() {
    List<long[]> partitions = List.of(new long[] {1, 2}, new long[] {3}, new long[] {4, 5});
    // snippet-start: merge
    CuckooFilter whole = CuckooFilter.create(1_000_000, 0.001);
    partitions.parallelStream()
        .forEach(
            keys -> {
              CuckooFilter part = whole.emptyCopy(partitions.size());
              part.addAll(keys);
              whole.merge(part);
            });
    // snippet-end: merge

    assertThat(LongStream.rangeClosed(1, 5)).allMatch(whole::mightContain);
  }

  @Test
  void fromGuava() {
    // snippet-start: guava
    BloomFilter<CharSequence> before =
        BloomFilter.create(Funnels.stringFunnel(UTF_8), 1_000, 0.001);
    boolean wasNew = before.put("alice");

    CuckooFilter after = CuckooFilter.create(1_000, 0.001);
    boolean isNew = after.addIfAbsent("alice");
    // snippet-end: guava

    assertThat(List.of(wasNew, isNew)).containsOnly(true);
    assertThat(List.of(before.put("alice"), after.addIfAbsent("alice"))).containsOnly(false);
  }
}
