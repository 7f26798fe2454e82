package dev.brood;

import static dev.brood.testing.Filters.assertFinds;
import static dev.brood.testing.Filters.bytesOf;
import static dev.brood.testing.Filters.drain;
import static dev.brood.testing.Filters.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Fields;
import dev.brood.internal.file.Header;
import dev.brood.internal.file.Kind;
import dev.brood.testing.ChildJvm;
import dev.brood.testing.Filters;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"xor, 64, 12, false", "subtraction, 66, 7, false", "semi-sorted, 65, 13, true"})
  void goldenFilesKeepTheirMeaning(String name, int buckets, int bits, boolean semiSorted)
      throws IOException {
    BucketCuckooFilter.Builder builder =
        BucketCuckooFilter.builder().seed(42).buckets(buckets).fingerprintBits(bits);
    byte[] written = bytesOf(fill((semiSorted ? builder.semiSorted() : builder).build(), 0, 240));
    try (InputStream in = getClass().getResourceAsStream("bucket-" + name + "-v1.brood")) {
      byte[] golden = in.readAllBytes();
      assertThat(written).isEqualTo(golden);
      BucketCuckooFilter filter = read(golden);
      assertFinds(filter, 0, 240);
      drain(filter, 0, 240);
      assertThat(filter.size()).isZero();
    }
  }

  @Test
  void aFileOfManySectionsOpensByEveryRouteWithItsKeyRules() throws IOException {
    BucketCuckooFilter filter =
        BucketCuckooFilter.builder().buckets(700_001).keyRules(new KeyRules(true, true)).build();
    fill(filter, 0, 50_000).add("Alice");
    Path file = folder.resolve("filter.brood");
    filter.save(file);
    assertThat(bytesOf(BucketCuckooFilter.load(file))).isEqualTo(bytesOf(filter));
    assertThat(Filter.load(file).size()).isEqualTo(50_001);
    assertThat(ReadableFilter.open(file).mightContain(" ALICE ")).isTrue();
    assertThatIOException()
        .isThrownBy(() -> CuckooFilter.load(file))
        .withMessageContaining("holds a bucket cuckoo filter");
  }

  @Test
  void everyTruncationAndChangedByteIsRefused() throws IOException {
    byte[] good = bytesOf(fill(BucketCuckooFilter.builder().buckets(64).build(), 0, 100));
    for (int at = 0; at < good.length; at++) {
      byte[] cut = Arrays.copyOf(good, at);
      byte[] changed = good.clone();
      changed[at] ^= 0x10;
      assertThatIOException().isThrownBy(() -> read(cut));
      assertThatIOException().isThrownBy(() -> read(changed));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2147483648, 4, 0, 262144, a section has 16 bytes of buckets",
    "1, 3, 0, 8, '1, 2, 4 or 8'",
    "1, 2, 1, 8, semi-sorting needs",
    "1, 4, 1, 8, bucket 0 holds impossible entries"
  })
  void rightChecksumsDoNotExcuseWrongContents(
      long buckets, int bucketSize, int semiSorted, int bytes, String cause) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ContainerWriter out = new ContainerWriter(file, new Header(Kind.BUCKET, 0, 1));
    ByteBuffer head = Fields.allocate(288).putLong(buckets).putInt(bucketSize).putInt(12);
    out.section(head.putInt(semiSorted).position(288));
    byte[] ones = new byte[bytes];
    Arrays.fill(ones, (byte) -1);
    out.section(ones);
    out.finish();
    assertThatIOException().isThrownBy(() -> read(file.toByteArray())).withMessageContaining(cause);
  }

  @Test
  void anotherLayoutIsRefusedByName() throws IOException {
    byte[] windows = Filters.bytesOf(CuckooFilter.create(10, 0.01));

    assertThatIOException().isThrownBy(() -> read(windows)).withMessageContaining("file holds");
  }

  @Test
  void savingAndLoadingNeedNoSecondCopy() throws Exception {
    String file = folder.resolve("large.brood").toString();
    assertThat(ChildJvm.run(List.of("-Xmx90m", "-XX:+UseG1GC"), RoundTrip.class, file))
        .isEqualTo("1000");
  }

  /** Saves and loads 60 MB. */
  static final class RoundTrip {
    public static void main(String[] args) throws IOException {
      Path file = Path.of(args[0]);
      fill(BucketCuckooFilter.builder().buckets(9_200_000).build(), 0, 1000).save(file);
      System.out.println(Filter.load(file).size());
    }
  }

  private static BucketCuckooFilter read(byte[] bytes) throws IOException {
    return BucketCuckooFilter.readFrom(new ByteArrayInputStream(bytes));
  }
}
