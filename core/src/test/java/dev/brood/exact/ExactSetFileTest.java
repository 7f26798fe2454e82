package dev.brood.exact;

import static dev.brood.exact.ExactSetTest.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.brood.CuckooFilter;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Fields;
import dev.brood.internal.file.Header;
import dev.brood.internal.file.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactSetFileTest {
  @TempDir Path folder;

  private static ExactSet setOf(int values) {
    ExactSet set = ExactSet.builder().seed(42).build();
    for (long i = 0; i < values; i++) {
      set.add(i, -3 * i);
    }
    return set;
  }

  private static ExactSet read(byte[] bytes) throws IOException {
    return ExactSet.readFrom(new ByteArrayInputStream(bytes));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4096, 4097, 200_000})
  void loadsWhatWasSavedInNoMoreMemory(int values) throws IOException {
    ExactSet set = setOf(values);
    set.save(folder.resolve("set.brood"));
    ExactSet loaded = ExactSet.load(folder.resolve("set.brood"));
    assertEquals(valuesOf(set), valuesOf(loaded));
    assertThat(loaded.seed()).isEqualTo(42);
    assertThat(loaded.slots()).isLessThanOrEqualTo(set.slots());
  }

  @Test
  void sitsInsideALargerStream() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    setOf(5000).writeTo(out);
    setOf(3).writeTo(out);
    out.write(77);
    InputStream in = new ByteArrayInputStream(out.toByteArray());
    assertThat(ExactSet.readFrom(in).size()).isEqualTo(5000);
    assertThat(ExactSet.readFrom(in).size()).isEqualTo(3);
    assertThat(in.read()).isEqualTo(77);
  }

  @Test
  void opensTheGoldenFile() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("exact-set-v1.brood")) {
      ExactSet golden = ExactSet.readFrom(in);
      assertEquals(valuesOf(setOf(4100)), valuesOf(golden));
      assertThat(golden.seed()).isEqualTo(42);
    }
  }

  @Test
  void everyTruncationAndChangedByteIsRefused() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    setOf(20).writeTo(out);
    for (int at = 0; at < out.size(); at++) {
      byte[] changed = out.toByteArray();
      byte[] truncated = Arrays.copyOf(changed, at);
      changed[at] ^= 0x10;
      assertThatIOException().isThrownBy(() -> read(truncated));
      assertThatIOException().isThrownBy(() -> read(changed));
    }
  }

  @Test
  void wrongContentsUnderRightChecksumsAreRefused() {
    assertThatIOException().isThrownBy(() -> read(twoZeros(2, 8))).withMessageContaining("twice");
    assertThatIOException()
        .isThrownBy(() -> read(twoZeros(1L << 60, 8)))
        .withMessageContaining("4096 values");
    assertThatIOException()
        .isThrownBy(() -> read(twoZeros(2, 3)))
        .withMessageContaining("bucket size");
    assertThatIOException()
        .isThrownBy(() -> read(twoZeros(2, 8, 1)))
        .withMessageContaining("after its last field");
  }

  private static byte[] twoZeros(long claimedSize, int bucketSize) throws IOException {
    return twoZeros(claimedSize, bucketSize, 0);
  }

  private static byte[] twoZeros(long claimedSize, int bucketSize, int spareBytes)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ContainerWriter writer = new ContainerWriter(out, new Header(Kind.EXACT_SET, 0, 1));
    ByteBuffer options = Fields.allocate(20 + spareBytes).putLong(claimedSize);
    writer.section(options.putInt(2).putInt(bucketSize).putInt(9).put(new byte[spareBytes]));
    writer.section(new byte[32]);
    writer.finish();
    return out.toByteArray();
  }

  @Test
  void aFilterIsNotTakenForASet() throws IOException {
    Path file = folder.resolve("filter.brood");
    CuckooFilter.create(10, 0.01).save(file);
    assertThatIOException()
        .isThrownBy(() -> ExactSet.load(file))
        .withMessageContaining("not an exact set");
  }
}
