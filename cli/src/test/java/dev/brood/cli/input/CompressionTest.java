package dev.brood.cli.input;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest extends ReaderFixture {
  static final String[] KINDS = {"gz", "zstd", "xz", "bzip2", "lz4-framed"};

  /** Each member is compressed by itself, as in files joined with cat. */
  static byte[] compress(String kind, byte[]... members) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (byte[] member : members) {
      try (OutputStream out =
          new CompressorStreamFactory().createCompressorOutputStream(kind, file)) {
        out.write(member);
      }
    }
    return file.toByteArray();
  }

  @ParameterizedTest
  @FieldSource("KINDS")
  void everyCommandReadsEveryMember(String kind) throws IOException {
    byte[] file = compress(kind, raw(""), raw("{\"id\":1}\n{\"id\""), raw(":1}\n{\"id\":2}\n"));
    assertThat(keys(file, "--field=id")).containsExactly("1", "1", "2");
    assertThat(dedup(file, "").out()).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
    assertThat(dedup(file, "--field=id").out()).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
    assertThat(keys(compress(kind, "\uFEFFému\n".getBytes(UTF_16LE)), "")).containsExactly("ému");
  }

  @ParameterizedTest
  @FieldSource("KINDS")
  void aFileThatIsCutShortOrFollowedByTextStops(String kind) throws IOException {
    byte[] file = compress(kind, "ant\n".repeat(100).getBytes(UTF_8));
    for (int length = 10; length < file.length; length++) {
      assertThat(dedup(Arrays.copyOf(file, length), "").status()).as("%d", length).isEqualTo(2);
    }
    for (String text : new String[] {"x", "a line longer than the header of any member\n"}) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      joined.write(file);
      joined.write(raw(text));
      assertThat(stop(joined.toByteArray(), "")).startsWith("brood: standard input: ");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "xz", "bzip2", "lz4-framed"})
  void zerosMayPadAFile(String kind) throws IOException {
    byte[] file = compress(kind, raw("ant\n"), raw("bee\n"));
    assertThat(keys(Arrays.copyOf(file, file.length + 512), "")).containsExactly("ant", "bee");
  }

  @Test
  void thousandsOfEmptyMembersAreRead() throws IOException {
    byte[][] members = new byte[4001][0];
    members[4000] = raw("ant\n");
    assertThat(keys(compress("gz", members), "")).containsExactly("ant");
  }

  @Test
  void lz4BlocksMayBeLinked() throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Parameters linked = new Parameters(BlockSize.K64, true, false, true);
    try (OutputStream out = new FramedLZ4CompressorOutputStream(file, linked)) {
      out.write(raw("ant\nbee\n"));
    }
    assertThat(keys(file.toByteArray(), "")).containsExactly("ant", "bee");
  }

  @Test
  void zstdMayOpenWithAFrameToSkip() throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.write(raw("P*M\30\4\0\0\0size"));
    file.write(compress("zstd", raw("ant\n")));
    assertThat(keys(file.toByteArray(), "")).containsExactly("ant");
  }

  @Test
  void textThatOnlyStartsLikeASignatureIsText() throws IOException {
    assertThat(keys("BZh9\n(\n", "")).containsExactly("BZh9", "(");
    assertThat(keys("BZh", "")).containsExactly("BZh");
  }
}
